import type { Plan } from '../config/plan';
import type { Freeze } from '../model/config-types';
import type { Caller } from '../model/entries';
import { squashName } from '../tools/registry';

/** An email address is the same in any letter case. Another id may not be. */
const spelled = (userId: string): string => (userId.includes('@') ? userId.toLowerCase() : userId);

/** Whether it stops this caller whatever the tool. */
export function stopsCaller(
  { target, target_id, aliases = [] }: Freeze,
  { key_id, lineage_id, user_id, run_id }: Pick<Caller, 'key_id' | 'lineage_id' | 'user_id' | 'run_id'>,
): boolean {
  if (target === 'key') return target_id === key_id || target_id === lineage_id;
  if (target === 'user')
    return (
      user_id !== undefined &&
      (spelled(target_id) === spelled(user_id) || aliases.includes(user_id.trim().toLowerCase()))
    );
  return target === 'workspace' || (target === 'run' && target_id === run_id);
}

export function isFrozenBy(freeze: Freeze, caller: Caller, plan: Plan): boolean {
  if (freeze.target !== 'tool') return stopsCaller(freeze, caller);
  return plan.names.map(squashName).includes(squashName(freeze.target_id));
}
