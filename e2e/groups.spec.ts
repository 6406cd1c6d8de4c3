import { scimClient } from '../test/scim';
import { expect, expectAccessible, test } from './fixtures';

test('an Employee sees only their own agents, until a group gives them more', async ({ page, ws, actAs }) => {
  const person = await ws.newMember('employee');
  await scimClient(ws).addGroup('Finance', person.id);
  await ws.ok.post('/firewall/tools', { tool_id: 'payments.send', approval_policy: 'always' });
  await (await ws.newAgent({ name: 'Laptop', user_id: person.email })).evaluate('payments.send', { amount: 40 });

  await page.goto('/groups');
  await page.getByRole('button', { name: 'Actions for Finance' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByLabel('Approvers').check();
  await page.getByRole('button', { name: 'Save group' }).click();
  await expect(page.getByRole('row', { name: /Finance/ })).toContainText('Approver');
  await expectAccessible(page);

  await actAs(person);
  await page.goto('/');
  await expect(page.getByRole('table', { name: 'Held calls' })).toContainText('Waiting');
  await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveText([/Approvals/, 'Agents']);
  await page.getByRole('button', { name: 'Revoke Laptop' }).click();
  await page.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect(page.getByRole('table', { name: 'Keys' })).toBeHidden();
});
