import { notFound } from '@/lib/contracts/errors';
import { type AgentKey, agentKey, KEY_OPTION_NAMES } from '@/lib/contracts/keys';
import type { KeyOptions } from '@/lib/engine/model/config-types';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { Tx } from '@/lib/server/platform/db/client';
import type { AgentKey as KeyRow } from '@/lib/server/platform/db/generated/client';
import { weakensKey } from './weakens-key';

const STORED_OPTIONS = [...KEY_OPTION_NAMES, 'lineage_id', 'member_id', 'member_template_id', 'owner'] as const;
/** A key made before `on_deny` existed stores none, and its clients expect the denial in the reply. */
const NO_OPTIONS = { ...Object.fromEntries(STORED_OPTIONS.map((name) => [name, null])), on_deny: 'reply' };

export function keyView(row: KeyRow): AgentKey {
  const unrevoked = row.expires_at && row.expires_at <= new Date() ? 'expired' : 'active';
  const status = row.revoked_at ? 'revoked' : unrevoked;
  return agentKey.parse({ ...NO_OPTIONS, ...(row.options as KeyOptions), ...row, status });
}

export async function findKey(db: Tx, workspaceId: string, id: string): Promise<AgentKey> {
  const row = await db.agentKey.findFirst({ where: { workspace_id: workspaceId, id } });
  if (!row) throw notFound('key');
  return keyView(row);
}

/** The `options` column of a key with these fields. */
export function optionsOf(key: Partial<AgentKey>): Record<string, string | number | boolean> {
  return Object.fromEntries(STORED_OPTIONS.flatMap((name) => (key[name] == null ? [] : [[name, key[name]]])));
}

function loggedState({ id, created_at, created_by, ...state }: AgentKey): unknown {
  return Object.fromEntries(Object.entries(state).filter(([, value]) => value !== null));
}

export function keyChange(action: string, before: AgentKey | undefined, after: AgentKey): ConfigChange {
  return {
    action,
    resource: 'key',
    resource_id: after.id,
    name: after.name,
    before: before && loggedState(before),
    after: loggedState(after),
    weakens: before ? weakensKey(before, after) : after.mode === 'observe',
  };
}
