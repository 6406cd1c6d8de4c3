import { z } from 'zod';
import { identifier, jsonObject, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { eventFiltersSchema, timeBoundsShape } from './events';

export const FAULTS = ['edited', 'removed', 'reordered', 'cut', 'rewritten', 'bad_signature'] as const;
export type FaultKind = (typeof FAULTS)[number];

const verificationSchema = z.object({
  ok: z.boolean(),
  first_bad_event_id: z.string().nullable(),
  fault: z.enum(FAULTS).nullable(),
  message: z.string(),
  events: z.number().describe('How many were found intact'),
  checkpoints: z.number(),
});
export type Verification = z.output<typeof verificationSchema>;

const checkpointSchema = z.object({ seq: z.number(), hash: z.string(), signed_at: timeOut, jws: z.string() });

const toSeconds = (time: Date | string): string => new Date(time).toISOString().replace(/:|\.\d+/g, '');

/** An export's file name, without its extension. A period with no end runs up to the day of the export. */
export function nameWithPeriod(name: string, { from, to }: { from?: Date | string; to?: Date | string }): string {
  return `${name}-${from ? toSeconds(from) : 'start'}-to-${to ? toSeconds(to) : new Date().toISOString().slice(0, 10)}`;
}

const PATH = '/api/workspace/firewall';

export const evidenceEndpoints = {
  verify: endpoint({
    method: 'POST',
    path: `${PATH}/audit/verify`,
    summary: 'Check the whole log against its hash chain and signed checkpoints',
    access: 'audit:read',
    body: z.strictObject({
      checkpoint: z
        .string()
        .trim()
        .max(2000)
        .optional()
        .describe('One that you kept elsewhere, which the log must still contain'),
    }),
    response: verificationSchema,
  }),
  checkpoint: endpoint({
    method: 'POST',
    path: `${PATH}/audit/checkpoint`,
    summary: "Sign the log's present end, to keep somewhere else",
    access: 'audit:read',
    response: checkpointSchema,
  }),
  exportLog: endpoint({
    method: 'GET',
    path: `${PATH}/audit/export`,
    summary: 'Download the log as JSON Lines that "sluice audit verify" checks offline',
    access: 'audit:read',
    query: z.object(timeBoundsShape),
  }),
  exportRun: endpoint({
    method: 'GET',
    path: `${PATH}/runs/{run_id}/evidence`,
    summary: "Download a run's signed evidence bundle, with its redacted arguments",
    access: 'events:read',
  }),
  exportEvents: endpoint({
    method: 'GET',
    path: `${PATH}/events/export`,
    summary: 'Download the matching events, oldest first',
    access: 'events:read',
    query: eventFiltersSchema.extend({ format: z.enum(['jsonl', 'csv']).default('jsonl') }),
  }),
  feed: endpoint({
    method: 'GET',
    path: `${PATH}/feed`,
    summary: 'Follow the whole log in order, as a SIEM does',
    access: 'audit:read',
    query: pageQuery,
    response: z.object({
      items: z.array(z.object({ id: z.string(), at: timeOut, hash: z.string(), entry: jsonObject })),
      next_cursor: z.string().describe('Never null: keep it, and ask again for what comes next'),
      has_more: z.boolean(),
      checkpoint: z.string().nullable().describe('The latest signed checkpoint up to the end of this page'),
    }),
  }),
  reveal: endpoint({
    method: 'POST',
    path: `${PATH}/events/{id}/reveal`,
    summary: 'Read the full arguments of a call whose tool logs them; the read is itself logged',
    access: 'payloads:read',
    response: z.object({ arguments: jsonObject }),
  }),
  erase: endpoint({
    method: 'POST',
    path: `${PATH}/erasures`,
    summary: "Delete the payloads of one end user's calls; the chain stays verifiable",
    access: 'payloads:manage',
    body: z.strictObject({ user_id: identifier, tenant_id: identifier.optional() }),
    response: z.object({ erased_payloads: z.number() }),
  }),
};
