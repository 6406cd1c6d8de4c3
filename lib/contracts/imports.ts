import { z } from 'zod';
import { identifier, pageOf, pageQuery, timeOut } from './common';
import { endpoint } from './endpoint';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const IMPORT_FIELDS = [
  'at',
  'date',
  'tool_name',
  'key_name',
  'run_id',
  'conversation_id',
  'arguments',
  'output',
  'destination',
  'cost_usd',
] as const;
export type ImportField = (typeof IMPORT_FIELDS)[number];

/** In place of a column's name: the file has none for this field. */
export const NO_COLUMN = '-';

const importSchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  state: z.enum(['reading', 'scoring', 'done', 'undoing']),
  undoable: z.boolean().describe('False for an import made by version 0.1.0'),
  imported: z.number().describe('Calls read so far'),
  scored: z.number().describe('Calls added to the baseline so far'),
  first_at: timeOut.nullable(),
  last_at: timeOut.nullable(),
  created_by: z.string(),
  created_at: timeOut,
});
export type Import = z.output<typeof importSchema>;
export type ImportInput = z.input<typeof importSchema>;

const unmatchedKeyNames = z.array(z.string()).describe('Their history waits for a key of that name to be created');

const importReportSchema = importSchema.extend({
  ignored_columns: z.array(z.string()).describe('Columns that stand for no field; the first 50'),
  unmatched_key_names: unmatchedKeyNames,
  calls_without_key: z.number().describe('They are the baseline of every key, until it has calls of its own'),
});
export type ImportReport = z.output<typeof importReportSchema>;

const column = identifier.optional().describe(`The column that holds this field, or ${NO_COLUMN} for none`);
const columnOptions = Object.fromEntries(IMPORT_FIELDS.map((field) => [`${field}_column`, column])) as Record<
  `${ImportField}_column`,
  typeof column
>;

const importOptions = z.object({
  name: identifier.optional().describe('Shown in the list of imports'),
  timezone: identifier.optional().describe("For times that name no zone; by default, the workspace's"),
  date_order: z.enum(DATE_ORDERS).optional().describe('Settles dates such as 01/02/2030'),
  key_name: identifier.optional().describe('The key of the calls that name none'),
  ...columnOptions,
});
export type ImportOptions = z.output<typeof importOptions>;

const importedCallSchema = z.object({
  imported: z.literal(true),
  line: z.number(),
  at: timeOut,
  tool_name: z.string(),
  key_name: z.string().nullable(),
  run_id: z.string().nullable(),
  conversation_id: z.string().nullable(),
  egress: z.boolean(),
  destinations: z.array(z.string()),
  cost_usd: z.number(),
});
export type ImportedCall = z.output<typeof importedCallSchema>;

const previewSchema = z.object({
  columns: z.array(z.string()).describe("The file's own names"),
  mapping: z.partialRecord(z.enum(IMPORT_FIELDS), z.string()).describe('The column that each field is read from'),
  calls: z.array(importedCallSchema).describe('The first few, as they are understood'),
  unmatched_key_names: unmatchedKeyNames,
  problem: z.string().nullable().describe('Why an import would be refused, as far as the first calls tell'),
});
export type ImportPreview = z.output<typeof previewSchema>;

export const importEndpoints = {
  create: endpoint({
    method: 'POST',
    path: '/api/workspace/firewall/import',
    summary: 'Import past calls, all or none; the body is JSON Lines or CSV',
    access: 'anomalies:write',
    query: importOptions,
    unchecked: 'body',
    response: importReportSchema,
  }),
  preview: endpoint({
    method: 'POST',
    path: '/api/workspace/firewall/import/preview',
    summary: 'Show how the start of a file would be read; stores nothing',
    access: 'anomalies:write',
    query: importOptions,
    unchecked: 'body',
    response: previewSchema,
  }),
  undo: endpoint({
    method: 'DELETE',
    path: '/api/workspace/firewall/imports/{id}',
    summary: 'Undo an import: take its calls out of the baselines, and its findings out of the feed',
    access: 'anomalies:write',
  }),
  list: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/imports',
    summary: 'List imports and their progress, newest first',
    access: 'imports:read',
    query: pageQuery,
    response: pageOf(importSchema),
  }),
  calls: endpoint({
    method: 'GET',
    path: '/api/workspace/firewall/imports/{id}/calls',
    summary: "List an import's calls as they were understood, oldest first",
    access: 'events:read',
    query: pageQuery,
    response: pageOf(importedCallSchema),
  }),
};
