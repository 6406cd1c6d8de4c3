import { readFirstPrints } from './first-format';
import { packPrints, unpackPrints } from './packing';
import { type MemoryUpdate, TABLE_NAMES, type TableName } from './types';

/** The first format has no number. */
export type StoredUpdate = Omit<MemoryUpdate, TableName> & Partial<Record<TableName, string>> & { format?: 2 };

export function storeUpdate(update: MemoryUpdate): StoredUpdate {
  const { overflowed, chosen, doubted } = update;
  const stored: StoredUpdate = { format: 2, overflowed, chosen, doubted };
  for (const table of TABLE_NAMES) if (update[table]) stored[table] = packPrints(update[table]).toString('base64');
  return stored;
}

export function openUpdate(stored: StoredUpdate): MemoryUpdate {
  const { format, overflowed, chosen, doubted } = stored;
  const update: MemoryUpdate = { overflowed, chosen, doubted, has_first_format: format ? undefined : true };
  for (const table of TABLE_NAMES) {
    const text = stored[table];
    if (text) update[table] = format ? unpackPrints(Buffer.from(text, 'base64')).prints : readFirstPrints(text);
  }
  return update;
}
