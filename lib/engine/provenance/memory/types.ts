import type { Origin } from '../../model/planted';

/** A keyed hash in base64url, at least 22 characters long. */
export type Fingerprint = (text: string) => string;

/** Keyed hashes as whole numbers, distinct and sorted, so that neither words nor their order can be read back. */
export type Prints = Float64Array;

export const TABLE_NAMES = ['said', 'fields', 'text', 'echoed'] as const;
export type TableName = (typeof TABLE_NAMES)[number];

/** What one message, result or call adds to a run's memory. It is stored, so its fields keep their names. */
export interface MemoryUpdate {
  /** The user's or the system's own words. */
  said?: Prints;
  /** Fields of records, trusted outputs, and values that the agent came up with itself. */
  fields?: Prints;
  /** Text that an outsider could have written. */
  text?: Prints;
  /** Planted values that the agent passed to a tool, and may therefore get back as a field. */
  echoed?: Prints;
  /** The agent read more text than was reported, or than a run may remember. */
  overflowed?: true;
  /** The user named everything that the call was aimed at, and so chose its result as a source. */
  chosen?: true;
  /** Nothing in the call's result is to clear a value: it looks up a planted name, or reads prose. */
  doubted?: true;
  /** Its prints are of the first format. */
  has_first_format?: true;
}

export interface Segment {
  prints: Prints;
  /** For each print, or for all, a place in `RunMemory.origins`. */
  positions: Uint16Array | number;
}

export interface Table {
  size: number;
  segments: Segment[];
}

/** Prints that a table lacked. It is stored, so its fields keep their names. */
export type Addition = { prints: Prints } & (
  { table: 'said' | 'fields'; key_id: string } | { table: 'text'; origin?: Origin } | { table: 'echoed' }
);

/** What clears a value. Any key can name any run, so each key, with its rotations, has its own. */
export interface Clearances {
  said: Table;
  fields: Table;
  /** The latest calls whose source the user chose, by `Origin.seq`. */
  chosen: number[];
}

/** Plain data that is searched as it is, so another thread can work on a copy at once. */
export interface RunMemory {
  vouchers: Record<string, Clearances>;
  echoed: Table;
  /** Each print is kept once, under the first result that held it. */
  text: Table;
  origins: (Origin | undefined)[];
  overflowed: boolean;
  /** The latest such calls, by `Origin.seq`. */
  doubted?: number[];
  /** Some of its prints are of the first format. */
  has_first_format?: true;
  /** How many pages of additions are stored, and the additions that follow them. */
  pages: number;
  /** Of the stored pages. It tells them from pages that a replica with another past has put in their place. */
  checksum: number;
  unpaged: Addition[];
}
