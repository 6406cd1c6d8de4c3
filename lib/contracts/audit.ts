import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeIn, timeOut } from './common';
import { endpoint } from './endpoint';

const auditRecord = z.object({
  id: z.string(),
  at: timeOut,
  actor: z.object({ email: z.string(), user_id: z.string().optional(), token_id: z.string().optional() }),
  action: z.string(),
  resource: z.string(),
  resource_id: z.string(),
  name: z.string(),
  before: z.unknown().optional(),
  after: z.unknown().optional(),
  weakens: z.boolean().default(false).describe('The change lowered a protection.'),
});
export type AuditRecord = z.output<typeof auditRecord>;

export const auditEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/audit',
    summary: 'List configuration changes, newest first',
    access: 'audit:read',
    query: pageQuery.extend({
      resource: identifier.optional(),
      resource_id: identifier.optional(),
      actor: identifier.toLowerCase().optional().describe("A member's email."),
      weakens: z.literal('true').optional(),
      from: timeIn.optional(),
      to: timeIn.optional(),
    }),
    response: pageOf(auditRecord),
  }),
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/audit/{id}',
    summary: 'Read a configuration change',
    access: 'audit:read',
    response: auditRecord,
  }),
};
