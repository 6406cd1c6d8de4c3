import type { AgentKey, KeyState } from '@/lib/contracts/keys';
import type { Scope } from '@/lib/server/decision/scope';

/** Gives a key what is not in its own record: a freeze that stops it, and the key that rotation put in its place. */
export async function readKeyStates({ runtime, workspaceId }: Scope): Promise<(key: AgentKey) => AgentKey & KeyState> {
  const { freezes, keys } = (await runtime.ledgers.of(workspaceId).refresh()).source;
  const frozenLines = new Set(freezes.filter(({ target }) => target === 'key').map(({ target_id }) => target_id));
  const isAllFrozen = freezes.some(({ target }) => target === 'workspace');
  // Ids sort by age, and so do the keys.
  const newest = new Map(keys.filter(({ revoked }) => !revoked).map(({ id, lineage_id }) => [lineage_id ?? id, id]));
  return (key) => {
    const line = key.lineage_id ?? key.id;
    const successor = newest.get(line) ?? key.id;
    return {
      ...key,
      frozen: isAllFrozen || frozenLines.has(line),
      replaced_by: successor > key.id ? successor : null,
    };
  };
}
