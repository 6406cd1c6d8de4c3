import type { AgentKey } from '@/lib/contracts/keys';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { Tx } from '@/lib/server/platform/db/client';
import { keyChange, keyView, optionsOf } from './key-record';
import { saveKey } from './keys';
import { namesOf, type Person } from './member-names';

/** The unrevoked keys that act for a member: those of their logins, and those that an Admin made in their name. */
export async function personalKeys(db: Tx, person: Person): Promise<AgentKey[]> {
  const { workspace_id, id } = person;
  const found = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM agent_keys WHERE workspace_id = ${workspace_id} AND revoked_at IS NULL
      AND (options->>'member_id' = ${id} OR lower(btrim(options->>'user_id')) = ANY(${await namesOf(db, person)}))`;
  const where = { workspace_id, id: { in: found.map((key) => key.id) } };
  return (await db.agentKey.findMany({ where, orderBy: { id: 'asc' } })).map(keyView);
}

/** Before a member is renamed, so that keys in their old name still end with them. */
export async function tieKeysTo(tx: Tx, person: Person): Promise<void> {
  for (const key of await personalKeys(tx, person))
    if (!key.member_id)
      await saveKey(tx, person.workspace_id, key.id, { options: optionsOf({ ...key, member_id: person.id }) });
}

export async function revokeAll(tx: Tx, workspaceId: string, keys: AgentKey[]): Promise<ConfigChange[]> {
  const changes: ConfigChange[] = [];
  for (const key of keys)
    changes.push(keyChange('revoke', key, await saveKey(tx, workspaceId, key.id, { revoked_at: new Date() })));
  return changes;
}
