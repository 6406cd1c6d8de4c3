import { z } from 'zod';
import { SURFACES } from '@/lib/engine/model/rule-types';
import { REASON_CODES, VERDICTS } from '@/lib/engine/model/verdict';
import { identifier, pageOf, pageQuery, timeIn, timeOut } from './common';
import { endpoint } from './endpoint';
import { chainSchema, EVENT_TYPES, eventSchema } from './event';

function anyOf<const Value extends string>(values: readonly Value[]): z.ZodOptional<z.ZodType<Value[], string>> {
  return z
    .string()
    .transform((list) => list.split(',').map((value) => value.trim()))
    .pipe(z.array(z.enum(values, `must be one or more of ${values.join(', ')}, separated by commas`)))
    .describe(`One or more of ${values.join(', ')}, separated by commas`)
    .optional();
}

const id = identifier.optional();

export const timeBoundsShape = { from: timeIn.optional(), to: timeIn.optional() };

/** All the filters given must hold. */
export const eventFiltersSchema = z.object({
  type: anyOf(EVENT_TYPES),
  verdict: anyOf(VERDICTS),
  shadow_verdict: anyOf(VERDICTS),
  surface: anyOf(SURFACES),
  reason_code: anyOf(REASON_CODES),
  tool_name: id,
  destination: z.string().max(8192).optional().describe('A host or recipient domain; a URL stands for its host'),
  q: z.string().max(1000).optional().describe('Words in the logged arguments. Quotes keep several together.'),
  rule_id: id,
  key_id: id,
  run_id: id,
  conversation_id: id,
  user_id: id,
  tenant_id: id,
  agent_id: id,
  ...timeBoundsShape,
});
export type EventFilters = z.output<typeof eventFiltersSchema>;

const listQuery = eventFiltersSchema.extend({
  ...pageQuery.shape,
  after: id.describe("An event's id: lists what came after it, oldest first, to tail the log"),
});
export type EventListQuery = z.output<typeof listQuery>;

export const verdictCountsSchema = z.object({
  allow: z.number(),
  audit: z.number(),
  sanitize: z.number(),
  pending_approval: z.number(),
  deny: z.number(),
});
export type VerdictCounts = z.output<typeof verdictCountsSchema>;

export const histogramSchema = z.object({
  bucket_seconds: z.number(),
  buckets: z.array(verdictCountsSchema.extend({ at: timeOut })),
  counted_from: timeOut
    .optional()
    .describe('Set when too many decisions match to count them all: earlier ones are left out'),
});
export type Histogram = z.output<typeof histogramSchema>;
export type HistogramRecord = z.input<typeof histogramSchema>;

const detailSchema = eventSchema.extend({
  arguments: z.unknown().optional().describe('Redacted; absent if they were not logged, have expired or were erased'),
  payload_kinds: z.array(z.string()).describe('The payloads that the entry was logged with'),
  chains: z.array(chainSchema).describe('The sequences that this call completed'),
});
export type EventDetail = z.output<typeof detailSchema>;
export type EventDetailRecord = z.input<typeof detailSchema>;

const PATH = '/api/workspace/firewall/events';
const read = { method: 'GET', access: 'events:read' } as const;

export const eventEndpoints = {
  list: endpoint({
    ...read,
    path: PATH,
    summary: 'List events, newest first: decisions, model calls and anomalies unless type says otherwise',
    query: listQuery,
    response: pageOf(eventSchema),
  }),
  histogram: endpoint({
    ...read,
    path: `${PATH}/histogram`,
    summary: 'Count the matching decisions by verdict over time',
    query: eventFiltersSchema,
    response: histogramSchema,
  }),
  get: endpoint({
    ...read,
    path: `${PATH}/{id}`,
    summary: 'Get an event with its redacted arguments',
    response: detailSchema,
  }),
};
