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
export type AuditRecordInput = z.input<typeof auditRecord>;

const filters = z.object({
  resource: identifier.optional(),
  resource_id: identifier.optional(),
  actor: identifier.toLowerCase().optional().describe("A member's email."),
  weakens: z.literal('true').optional(),
  q: z.string().trim().max(200).optional().describe('Words in the action, the kind, the name, the id or the author.'),
  from: timeIn.optional(),
  to: timeIn.optional(),
});
export type AuditFilters = z.output<typeof filters>;

export const auditEndpoints = {
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/audit',
    summary: 'List configuration changes, exports and uses of payloads, newest first',
    access: 'audit:read',
    query: pageQuery.extend(filters.shape),
    response: pageOf(auditRecord),
  }),
  export: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/audit/csv',
    summary: 'Download the matching records as CSV, newest first',
    access: 'audit:read',
    query: filters,
  }),
  get: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/audit/{id}',
    summary: 'Read a configuration change',
    access: 'audit:read',
    response: auditRecord,
  }),
};
