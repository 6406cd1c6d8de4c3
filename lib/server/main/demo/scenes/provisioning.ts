import { groupEndpoints } from '@/lib/contracts/groups';
import { memberTemplateEndpoints } from '@/lib/contracts/login';
import { SCIM_PATH } from '@/lib/contracts/scim';
import type { Scene } from '../stage';

/** An identity provider sends three people and a group. One of them then leaves, which revokes their key. */
export const provisioning: Scene = async (stage) => {
  async function scim(method: string, path: string, body: object): Promise<string> {
    const response = await stage.send(SCIM_PATH + path, { method, body: JSON.stringify(body) });
    return ((await response.json()) as { id: string }).id;
  }

  // No provider can vouch for these addresses, so nobody can sign in to their places.
  const emails = ['controller', 'analyst', 'leaver'].map((name) => `${name}@demo.invalid`);
  const ids: string[] = [];
  for (const userName of emails) ids.push(await scim('POST', '/Users', { userName }));
  const id = await scim('POST', '/Groups', { displayName: 'Finance', members: ids.map((value) => ({ value })) });
  await stage.api(groupEndpoints.update, { params: { id }, body: { role: 'member', can_approve: true } });
  await stage.api(memberTemplateEndpoints.open, {
    body: { name: 'Analyst for Finance', template: 'analyst', group_ids: [id] },
  });
  await stage.agent({ name: "A leaver's assistant", template: 'analyst', user_id: emails[2] });
  await scim('PATCH', `/Users/${ids[2]}`, { Operations: [{ op: 'replace', value: { active: false } }] });
};
