import type { Option } from '@/components/ui/select';
import { type Role, roleAtLeast, roleName, ROLES } from '@/lib/contracts/roles';

export const ROLE_SUMMARIES: Record<Role, string> = {
  member: 'Reads policies, tools and anomalies.',
  developer: 'Also edits rules and tools, and reads events and runs.',
  admin: 'Also manages keys, members and settings, and decides approvals.',
  owner: 'Also adds and removes Owners.',
};

/** Nobody can hand out a role above their own. */
export function roleOptions(own: Role): Option<Role>[] {
  return ROLES.map((value) => ({ value, label: roleName(value), disabled: !roleAtLeast(own, value) }));
}
