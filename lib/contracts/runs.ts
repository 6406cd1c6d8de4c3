import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { chainSchema, eventSchema } from './event';
import { timeBoundsShape } from './events';

export const RUN_OUTCOMES = ['denied', 'held', 'chains'] as const;

const runSchema = z.object({
  id: z.string(),
  run_id: z.string(),
  started_at: timeOut,
  last_at: timeOut,
  last_event_id: z.string(),
  key_id: z.string(),
  key_name: z.string().nullable(),
  agent_id: z.string().nullable(),
  user_id: z.string().nullable(),
  tenant_id: z.string().nullable(),
  conversation_id: z.string().nullable(),
  calls: z.number().describe('Tool calls, whatever their verdict'),
  model_calls: z.number(),
  flagged: z.number().describe('Audited or sanitized'),
  held: z.number(),
  denied: z.number(),
  chains: z.number().describe('Calls that completed a sequence'),
  cost_usd: z.number(),
});
export type Run = z.output<typeof runSchema>;
export type RunRecord = z.input<typeof runSchema>;

const listQuery = pageQuery.extend({
  search: identifier.optional().describe("The start of a run's id; matches are listed by id"),
  has: z.enum(RUN_OUTCOMES).optional(),
  key_id: identifier.optional(),
  agent_id: identifier.optional(),
  user_id: identifier.optional(),
  tenant_id: identifier.optional(),
  ...timeBoundsShape,
});
export type RunListQuery = z.output<typeof listQuery>;

const traceQuery = pageQuery.extend({
  limit: pageQuery.shape.limit.unwrap().default(500),
  around: identifier.optional().describe("An event's id: the first page starts a little before it"),
});
export type TraceQuery = z.output<typeof traceQuery>;

const traceSchema = runSchema.extend({
  ...pageOf(eventSchema).shape,
  has_earlier: z.boolean().describe('The page was opened around an event, past the start of the run'),
  latest_chains: z.array(chainSchema).describe('On the first page: the sequences that the run completed last'),
});
export type Trace = z.output<typeof traceSchema>;
export type TraceRecord = z.input<typeof traceSchema>;

const changeSchema = eventSchema.extend({
  rollback_owner: z.string().optional(),
  rollback_instructions: z.string().optional(),
});
export type StateChange = z.output<typeof changeSchema>;
export type StateChangeRecord = z.input<typeof changeSchema>;

const PATH = '/api/workspace/firewall/runs';
const read = { method: 'GET', access: 'events:read' } as const;

export const runEndpoints = {
  list: endpoint({
    ...read,
    path: PATH,
    summary: 'List runs, most recently active first',
    query: listQuery,
    response: pageOf(runSchema),
  }),
  get: endpoint({
    ...read,
    path: `${PATH}/{run_id}`,
    summary: "Get a run's totals and its events in order",
    query: traceQuery,
    response: traceSchema,
  }),
  changes: endpoint({
    ...read,
    path: `${PATH}/{run_id}/changes`,
    summary: 'List the calls of a run that may have changed state, latest first, with how to undo each',
    query: pageQuery,
    response: pageOf(changeSchema),
  }),
};
