import type { Config } from '@/lib/engine/config/config';
import type { Entry } from '@/lib/engine/model/entries';
import type { State } from '@/lib/engine/model/state';
import type { MemoryUpdate } from '@/lib/engine/provenance';
import type { Payload } from './payloads';

/** The workspace as a task finds it, at its place in the log: the configuration, the state and the time. */
export interface Moment {
  readonly config: Config;
  readonly state: State;
  /** The position and time of the entry that it may append. */
  readonly seq: number;
  readonly now: number;
  /** The position of the last entry that changed a cell, or 0. */
  readonly changedAt: (key: string) => number;
  /** At most once, and last. `remembered` is the content of the `fingerprints` payload. */
  append(entry: Entry, payloads?: readonly Payload[], remembered?: MemoryUpdate): void;
}

export interface Task<Result> {
  /** Roughly how much text it keeps in memory while it waits. */
  chars?: number;
  /** Cells that it will probably touch, so that a whole batch loads with one read. */
  cells?(config: Config): string[];
  /** May be run more than once, so it changes nothing except through `moment`. Its result is given once it is durable. */
  run(moment: Moment): Result;
}

export interface Waiting {
  task: Task<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  result: unknown;
  error: unknown;
}
