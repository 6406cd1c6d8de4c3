/** Each role includes the one before. */
export const ROLES = ['member', 'developer', 'admin', 'owner'] as const;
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

/** The one role table, for the server and the console alike. */
const PERMISSIONS = {
  'workspace:read': { role: 'member' },
  'workspace:own': { role: 'owner' },
  'workspace:create': { role: 'admin' },
  'members:read': { role: 'member' },
  'members:write': { role: 'admin' },
  'tokens:own': { role: 'member' },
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
  'approvals:read': { role: 'developer', orApprover: true },
  'approvals:decide': { role: 'admin', orApprover: true },
  'events:read': { role: 'developer' },
  'audit:read': { role: 'admin' },
  'payloads:manage': { role: 'admin' },
  'freezes:write': { role: 'developer' },
  'emergency:write': { role: 'admin' },
  'notifications:read': { role: 'developer' },
  'notifications:write': { role: 'admin' },
  'streams:read': { role: 'admin' },
  'streams:write': { role: 'admin' },
} as const satisfies Record<string, Requirement>;

export type Permission = keyof typeof PERMISSIONS;

export function roleAtLeast(role: Role, least: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}

export function can({ role, can_approve }: Standing, permission: Permission): boolean {
  const required: Requirement = PERMISSIONS[permission];
  return roleAtLeast(role, required.role) || (required.orApprover === true && can_approve);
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
