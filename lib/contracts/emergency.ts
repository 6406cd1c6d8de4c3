import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import type { Permission } from './roles';

export const FREEZE_TARGETS = ['run', 'key', 'user', 'tool', 'workspace'] as const;
const target = z.enum(FREEZE_TARGETS);
export type FreezeTarget = z.output<typeof target>;

const reason = z.string().trim().min(1).max(500);

export function permissionToFreeze(frozen: FreezeTarget): Permission {
  return frozen === 'tool' || frozen === 'workspace' ? 'emergency:write' : 'freezes:write';
}

const freezeSchema = z.object({
  id: z.string(),
  target,
  target_id: z.string(),
  name: z.string(),
  reason: z.string(),
  created_by: z.string(),
  created_at: timeOut,
});
export type Freeze = z.output<typeof freezeSchema>;
export type FreezeRecord = z.input<typeof freezeSchema>;

const breakGlassSchema = z.object({ until: timeOut, reason: z.string(), by: z.string() });

export const MAX_BREAK_GLASS_MINUTES = 240;

const PATH = '/api/workspace/firewall';

export const emergencyEndpoints = {
  status: endpoint({
    method: 'GET',
    path: `${PATH}/emergency`,
    summary: 'Say what is frozen, and whether approvals are being bypassed',
    access: 'workspace:read',
    response: z.object({
      freezes: z.number(),
      workspace_frozen: z.boolean(),
      break_glass: breakGlassSchema.nullable(),
    }),
  }),
  freezes: endpoint({
    method: 'GET',
    path: `${PATH}/freezes`,
    summary: 'List freezes',
    access: 'events:read',
    query: pageQuery.extend({
      run_id: identifier.optional().describe("Only this run's freeze"),
      key_id: identifier.optional().describe("Only this key's freeze"),
      user_id: identifier.optional().describe("Only this user's freeze. Several of these give the freezes of each."),
    }),
    response: pageOf(freezeSchema),
  }),
  getFreeze: endpoint({
    method: 'GET',
    path: `${PATH}/freezes/{id}`,
    summary: 'Get a freeze',
    access: 'events:read',
    response: freezeSchema,
  }),
  freeze: endpoint({
    method: 'POST',
    path: `${PATH}/freezes`,
    summary: 'Deny every call of a run, key or user, or as an Admin of a tool or the workspace',
    access: 'freezes:write',
    body: z.strictObject({
      target,
      target_id: identifier.optional().describe("A run's or user's id, a tool's name, or a key's id or name"),
      in_advance: z
        .boolean()
        .optional()
        .describe('Whether to freeze a run, user or tool that the workspace has not seen yet, or to refuse'),
      reason: reason.default('No reason was given.'),
    }),
    response: freezeSchema.extend({ warnings: z.array(z.string()) }),
    status: 201,
  }),
  thaw: endpoint({ method: 'DELETE', path: `${PATH}/freezes/{id}`, summary: 'Lift a freeze', access: 'freezes:write' }),
  breakGlass: endpoint({
    method: 'POST',
    path: `${PATH}/break_glass`,
    summary: 'Let held calls through without approval for a time; denials still apply',
    access: 'emergency:write',
    body: z.strictObject({ reason, minutes: z.number().positive().max(MAX_BREAK_GLASS_MINUTES).default(30) }),
    response: breakGlassSchema,
  }),
  endBreakGlass: endpoint({
    method: 'DELETE',
    path: `${PATH}/break_glass`,
    summary: 'End the bypass now',
    access: 'emergency:write',
  }),
};
