import type { ListedKey } from '@/lib/contracts/keys';

/** For a list of choices. Rotation leaves two keys of one name, so the name is not enough. */
export function keyLabel({ name, hint, status, replaced_by }: ListedKey): string {
  const state = status === 'active' ? replaced_by && 'replaced' : status;
  return `${name} (…${hint.slice(-4)}${state ? `, ${state}` : ''})`;
}
