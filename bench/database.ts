import assert from 'node:assert/strict';
import { queryOnce } from '@/test/postgres-cluster';
import type { Installation } from './sluice';

async function ask<Row>({ databaseUrl }: Installation, sql: string): Promise<Row[]> {
  assert(databaseUrl, 'Only a PostgreSQL server can be asked from outside.');
  return queryOnce(databaseUrl, sql);
}

async function numberOf(installation: Installation, sql: string): Promise<number> {
  const [row] = await ask<{ value: string | null }>(installation, `SELECT (${sql}) AS value`);
  return Number(row?.value);
}

/** All that the server has ever written to its write-ahead log. */
export const walBytes = (installation: Installation): Promise<number> =>
  numberOf(installation, `pg_current_wal_insert_lsn() - '0/0'`);

/** The live rows of every table, so that it does not matter where a version keeps what. */
export async function storedBytes(installation: Installation): Promise<number> {
  const tables = await ask<{ name: string }>(installation, 'SELECT relid::regclass AS name FROM pg_stat_user_tables');
  const sums = tables.map(({ name }) => `(SELECT coalesce(sum(pg_column_size(each.*)), 0) FROM ${name} each)`);
  return numberOf(installation, sums.join(' + '));
}

export async function postmasterPid(installation: Installation): Promise<number> {
  return numberOf(installation, `split_part(pg_read_file('postmaster.pid'), E'\\n', 1)`);
}
