import type pg from 'pg';
import type { Env } from '@/lib/server/platform/env';
import type { Job } from '@/lib/server/platform/jobs/job';

/** Thresholds as autovacuum's defaults have them. */
const NEGLECTED_TABLES = `
  SELECT relid::regclass::text AS name, n_dead_tup > 1000 + n_live_tup / 5 AS bloated
  FROM pg_stat_user_tables
  WHERE n_dead_tup > 1000 + n_live_tup / 5 OR n_mod_since_analyze > 1000 + n_live_tup / 10`;

/** A checkpoint keeps every decision waiting, and this much log is replayed in a second or two after a crash. */
const CHECKPOINT_IS_DUE = `SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > 8 * 1024 * 1024`;

/** PGlite has no background processes: left alone, its write-ahead log and dead rows grow without bound. */
export const embeddedUpkeepJob: Job<{ env: Env; pool: pg.Pool }> = {
  name: 'embedded-upkeep',
  everyMs: 30_000,
  async run({ env, pool }) {
    if (env.databaseUrl) return;
    await pool.query('SELECT pg_stat_force_next_flush()');
    const { rows } = await pool.query<{ name: string; bloated: boolean }>(NEGLECTED_TABLES);
    for (const { name, bloated } of rows) await pool.query(`${bloated ? 'VACUUM (ANALYZE)' : 'ANALYZE'} ${name}`);
    if ((await pool.query(CHECKPOINT_IS_DUE)).rowCount) await pool.query('CHECKPOINT');
  },
};
