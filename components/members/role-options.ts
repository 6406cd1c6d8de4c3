import type { Option } from '@/components/ui/select';
import { type Role, roleAtLeast, roleName, ROLES } from '@/lib/contracts/roles';

export const ROLE_SUMMARIES: Record<Role, string> = {
  employee: 'Takes a key for their own agents and sees their own holds. Reads nothing else.',
  member: 'Reads policies, tools and anomalies.',
  developer: 'Also edits rules and tools, and reads events and runs.',
  auditor: 'Reads and exports everything, and changes nothing.',
  admin: 'Edits everything, manages keys, members and settings, and decides approvals.',
  owner: 'Also adds and removes Owners.',
};

/** Nobody can hand out a role above their own. */
export function roleOptions(own: Role): Option<Role>[] {
  return ROLES.map((value) => ({ value, label: roleName(value), disabled: !roleAtLeast(own, value) }));
}
