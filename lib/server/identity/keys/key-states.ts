import type { AgentKey, KeyState } from '@/lib/contracts/keys';
import { stopsCaller } from '@/lib/engine/checks/freezes';
import type { Scope } from '@/lib/server/decision/scope';

/** Gives a key what is not in its own record: a freeze that stops it, its successor, and whether its owner has left. */
export async function readKeyStates({ runtime, workspaceId }: Scope): Promise<(key: AgentKey) => AgentKey & KeyState> {
  const { freezes, keys, member_names = {} } = (await runtime.ledgers.of(workspaceId).refresh()).source;
  // Ids sort by age, and so do the keys.
  const newest = new Map(keys.filter(({ revoked }) => !revoked).map(({ id, lineage_id }) => [lineage_id ?? id, id]));
  const present = new Set(Object.values(member_names).flat());
  const hasLeft = (email: string | null): boolean => email !== null && !present.has(email);
  return (key) => {
    const actsForMember = present.has(key.user_id?.trim().toLowerCase() ?? '');
    const line = key.lineage_id ?? key.id;
    const successor = newest.get(line) ?? key.id;
    return {
      ...key,
      frozen: freezes.some((freeze) =>
        stopsCaller(freeze, { key_id: key.id, lineage_id: line, user_id: key.user_id ?? undefined }),
      ),
      needs_owner: key.status === 'active' && !actsForMember && hasLeft(key.owner ?? key.created_by),
      replaced_by: successor > key.id ? successor : null,
    };
  };
}
