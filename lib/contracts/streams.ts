import { z } from 'zod';
import { countOut, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';
import { headersSchema } from './secret-headers';

export const STREAM_TYPES = ['splunk_hec', 'http', 'otlp'] as const;
export type StreamType = (typeof STREAM_TYPES)[number];

const ENCODINGS = ['json', 'ndjson', 'protobuf'] as const;
export type StreamEncoding = (typeof ENCODINGS)[number];

export const ENCODINGS_OF: Record<StreamType, StreamEncoding[]> = {
  splunk_hec: ['json'],
  http: ['json', 'ndjson'],
  otlp: ['json', 'protobuf'],
};

export const MAX_STREAMS = 10;

const options = {
  name: z.string().trim().min(1).max(100),
  events: z.enum(['all', 'denials_and_holds']),
  format: z.enum(['sluice', 'ocsf']),
  encoding: z.enum(ENCODINGS).describe('`ndjson` is for `http` streams, and `protobuf` for `otlp`'),
  enabled: z.boolean().describe('A paused stream keeps its place'),
};

const changesSchema = z
  .strictObject({
    ...options,
    url: z.string().trim().min(1).max(2048),
    token: z
      .string()
      .trim()
      .max(8192)
      .overwrite((token) => token.replace(/^(?:Bearer|Splunk) +/i, ''))
      .regex(/^[!-~]*$/, 'must be ASCII characters without spaces; give any other credential in headers')
      .nullable()
      .describe('Stored encrypted and never returned; null or empty removes it'),
    headers: headersSchema,
  })
  .partial();
export type StreamChanges = z.output<typeof changesSchema>;

const newStreamSchema = changesSchema.required({ name: true, url: true }).extend({
  type: z.enum(STREAM_TYPES),
  start: z.enum(['now', 'beginning']).optional().describe('`beginning` first sends all that the log still has'),
});
export type NewStream = z.output<typeof newStreamSchema>;

const streamSchema = z.object({
  id: z.string(),
  type: z.enum(STREAM_TYPES),
  ...options,
  url: z.string().describe('Its query is masked'),
  has_token: z.boolean(),
  headers: z.record(z.string(), z.string()).describe('Their values are masked'),
  state: z.enum(['ok', 'failing', 'paused']),
  lag: z.number().describe('Log entries that it has yet to pass'),
  lag_seconds: z.number().describe('The age of the oldest of them'),
  delivered: countOut.describe('Events that the receiver has accepted'),
  last_delivered_at: timeOut.nullable(),
  failures: z.number().describe('Failed attempts in a row'),
  next_attempt_at: timeOut.nullable(),
  last_error: z.string().nullable().describe('Null once a later request has been accepted whole'),
  last_error_at: timeOut.nullable(),
  created_at: timeOut,
});
export type StreamView = z.output<typeof streamSchema>;
export type StreamRecord = z.input<typeof streamSchema>;

const checkSchema = z.object({ ok: z.boolean(), message: z.string() });
export type StreamCheck = z.output<typeof checkSchema>;

const PATH = '/api/workspace/streams';
const read = { method: 'GET', access: 'streams:read' } as const;
const write = { access: 'streams:write', path: `${PATH}/{id}` } as const;

export const streamEndpoints = {
  list: endpoint({
    ...read,
    path: PATH,
    summary: 'List the streams to a SIEM, with their lag',
    query: pageQuery,
    response: pageOf(streamSchema),
  }),
  get: endpoint({ ...read, path: `${PATH}/{id}`, summary: 'Get a stream', response: streamSchema }),
  create: endpoint({
    ...write,
    method: 'POST',
    path: PATH,
    summary: 'Add a stream',
    body: newStreamSchema,
    response: streamSchema,
    status: 201,
  }),
  update: endpoint({
    ...write,
    method: 'PATCH',
    summary: 'Change a stream, which keeps its place; a new host needs the token and headers again',
    body: changesSchema,
    response: streamSchema,
  }),
  remove: endpoint({ ...write, method: 'DELETE', summary: 'Delete a stream' }),
  test: endpoint({
    ...write,
    method: 'POST',
    path: `${PATH}/{id}/test`,
    summary: 'Send a test event',
    response: checkSchema,
  }),
};
