import type { Origin } from '../../model/planted';
import { NO_PRINTS } from './prints';
import { emptyTable, insert, union, unseen } from './table';
import type { Addition, Clearances, MemoryUpdate, Prints, RunMemory, Table } from './types';

/** Distinct words and word pairs of free text per run: several megabytes of prose or code. */
export const MAX_TEXT_PRINTS = 300_000;
/** Distinct prints for a run's echoes, and for each key's words and fields in it. */
export const MAX_CLEARING_PRINTS = 100_000;
const MAX_TEXTS = 10_000;
const MAX_NOTED_CALLS = 100;
/** Rough bytes of a typed array's wrappers, and of an origin. */
const OVERHEAD = { array: 300, origin: 100 };

export function emptyMemory(): RunMemory {
  return {
    vouchers: {},
    echoed: emptyTable(),
    text: emptyTable(),
    origins: [],
    overflowed: false,
    pages: 0,
    checksum: 0,
    unpaged: [],
  };
}

export function clearancesOf(memory: RunMemory, keyId: string): Clearances {
  return (memory.vouchers[keyId] ??= { said: emptyTable(), fields: emptyTable(), chosen: [] });
}

function tableOf(memory: RunMemory, addition: Addition): Table {
  return 'key_id' in addition ? clearancesOf(memory, addition.key_id)[addition.table] : memory[addition.table];
}

export function append(memory: RunMemory, addition: Addition): void {
  if (addition.prints.length === 0) return;
  const position = addition.table === 'text' ? memory.origins.push(addition.origin) - 1 : 0;
  insert(tableOf(memory, addition), addition.prints, position);
  memory.unpaged.push(addition);
}

/** Adds the new prints, up to a size of the table. False if some found no room. */
function admit(memory: RunMemory, offered: Addition, limit: number): boolean {
  const table = tableOf(memory, offered);
  const fresh = unseen(table, offered.prints);
  const room = Math.max(0, limit - table.size);
  // A view spares a copy, but keeps all of its array alive.
  const prints =
    fresh.length <= room ? fresh : fresh.length < 2 * room ? fresh.subarray(0, room) : fresh.slice(0, room);
  append(memory, { ...offered, prints });
  return fresh.length <= room;
}

export function absorb(memory: RunMemory, update: MemoryUpdate, origin: Origin | undefined, key_id: string): void {
  const { said, echoed, fields, text = NO_PRINTS } = update;
  const own = clearancesOf(memory, key_id);
  if (update.has_first_format) memory.has_first_format = true;
  if (update.chosen && origin) own.chosen = [...own.chosen, origin.seq].slice(-MAX_NOTED_CALLS);
  if (said) admit(memory, { table: 'said', key_id, prints: said }, MAX_CLEARING_PRINTS);
  if (echoed) admit(memory, { table: 'echoed', prints: echoed }, MAX_CLEARING_PRINTS);
  const isDoubted = origin !== undefined && memory.doubted?.includes(origin.seq) === true && !update.doubted;
  // Once echoes go unrecorded, any new field could be a planted value read back.
  if (fields && memory.echoed.size < MAX_CLEARING_PRINTS && !isDoubted)
    admit(memory, { table: 'fields', key_id, prints: fields }, MAX_CLEARING_PRINTS);
  if (update.doubted && origin) memory.doubted = [...(memory.doubted ?? []), origin.seq].slice(-MAX_NOTED_CALLS);

  if (update.overflowed) memory.overflowed = true;
  const limit = memory.origins.length < MAX_TEXTS ? MAX_TEXT_PRINTS : 0;
  if (memory.overflowed && memory.text.size >= limit) return;
  const prints: Prints = isDoubted && fields ? union(text, fields) : text;
  if (!admit(memory, { table: 'text', origin, prints }, limit)) memory.overflowed = true;
}

/** Roughly what it takes up once its pages are stored. */
export function bytesOf({ vouchers, echoed, text, origins, unpaged }: RunMemory): number {
  const tables = [echoed, text, ...Object.values(vouchers).flatMap(({ said, fields }) => [said, fields])];
  const arrays = [...tables.flatMap(({ segments }) => segments), ...unpaged].flatMap(Object.values);
  return arrays.reduce<number>(
    (sum, array) => sum + (ArrayBuffer.isView(array) ? OVERHEAD.array + array.buffer.byteLength : 0),
    origins.length * OVERHEAD.origin,
  );
}
