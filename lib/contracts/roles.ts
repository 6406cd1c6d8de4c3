/** Each role includes those before it, but for the Auditor, who stands apart: see `roleAtLeast`. */
export const ROLES = ['employee', 'member', 'developer', 'auditor', 'admin', 'owner'] as const;
export type Role = (typeof ROLES)[number];

export interface Standing {
  role: Role;
  can_approve: boolean;
}

interface Requirement {
  role: Role;
  /** The approver flag is enough, whatever the role. */
  orApprover?: true;
}

/** The one role table, for the server and the console alike. An Auditor has every permission that ends in `:read`. */
const PERMISSIONS = {
  'workspace:read': { role: 'member' },
  'workspace:own': { role: 'owner' },
  'workspace:create': { role: 'admin' },
  'members:read': { role: 'member' },
  'members:write': { role: 'admin' },
  'tokens:own': { role: 'employee' },
  /** Take and use a key in one's own name, and see its holds. */
  'keys:own': { role: 'employee' },
  'keys:read': { role: 'developer' },
  'keys:write': { role: 'admin' },
  'providers:read': { role: 'developer' },
  'providers:write': { role: 'admin' },
  'settings:read': { role: 'member' },
  'settings:write': { role: 'admin' },
  'policies:read': { role: 'member' },
  'policies:write': { role: 'developer' },
  'tools:read': { role: 'member' },
  'tools:write': { role: 'developer' },
  'tools:relax': { role: 'admin' },
  'mcp:read': { role: 'member' },
  'mcp:write': { role: 'admin' },
  'anomalies:read': { role: 'member' },
  'anomalies:triage': { role: 'member' },
  'anomalies:write': { role: 'developer' },
  'imports:read': { role: 'developer' },
  'approvals:read': { role: 'developer', orApprover: true },
  'approvals:decide': { role: 'admin', orApprover: true },
  'events:read': { role: 'developer' },
  'audit:read': { role: 'admin' },
  'payloads:read': { role: 'admin' },
  'payloads:manage': { role: 'admin' },
  'freezes:write': { role: 'developer' },
  'emergency:write': { role: 'admin' },
  'notifications:read': { role: 'developer' },
  'notifications:write': { role: 'admin' },
  'streams:read': { role: 'admin' },
  'streams:write': { role: 'admin' },
} as const satisfies Record<string, Requirement>;

export type Permission = keyof typeof PERMISSIONS;

/** Whether `role` may do all that `least` may. An Auditor reads more than a Developer, and changes less than a Member. */
export function roleAtLeast(role: Role, least: Role): boolean {
  if (role === 'auditor') return least === 'auditor' || least === 'employee';
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}

/** The most that both roles allow. */
export function lowerRole(one: Role, other: Role): Role {
  return ROLES.findLast((role) => roleAtLeast(one, role) && roleAtLeast(other, role)) ?? 'employee';
}

export function can({ role, can_approve }: Standing, permission: Permission): boolean {
  const required: Requirement = PERMISSIONS[permission];
  if (roleAtLeast(role, required.role)) return true;
  return role === 'auditor' ? permission.endsWith(':read') : required.orApprover === true && can_approve;
}

export function roleName(role: Role): string {
  return role.charAt(0).toUpperCase() + role.slice(1);
}

/** Completes "This needs …". */
export function describeRequirement(permission: Permission): string {
  const required: Requirement = PERMISSIONS[permission];
  const role = `the ${roleName(required.role)} role${required.role === 'owner' ? '' : ' or higher'}`;
  return required.orApprover ? `the approver flag or ${role}` : role;
}
