import { z } from 'zod';

export const EXPORT_FORMAT = 'sluice-evidence';

/** The first line. Without `run_id` the events are an unbroken stretch of the log, following `after`. */
export const headerSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  version: z.literal(1),
  workspace_id: z.string(),
  run_id: z.string().optional(),
  /** Of a stretch of the log; a `from` of null is the log's start. */
  period: z.object({ from: z.string().nullable(), to: z.string() }).optional(),
  after: z.object({ seq: z.number(), hash: z.string() }),
  exported_at: z.string(),
  exported_by: z.string(),
  keys: z.array(z.record(z.string(), z.unknown())),
});
export type ExportHeader = z.output<typeof headerSchema>;

/** Any later line: an event, a checkpoint of the event before it, or the seal that ends the file. */
export interface ExportLine {
  id?: string;
  hash?: string;
  entry?: { seq?: number; type?: string };
  /** In a run's bundle: the line's place among the run's events. */
  number?: number;
  /** There, and on a change kept from before the log's start: the hash of the log's entry before it. */
  previous?: string;
  checkpoint?: string;
  seal?: string;
}
