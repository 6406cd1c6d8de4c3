import type pg from 'pg';
import type { Entry } from '@/lib/engine/model/entries';
import type { Env } from '@/lib/server/platform/env';
import type { Logger } from '@/lib/server/platform/logger';

/** The part of the runtime that telemetry watches. */
export interface Observed {
  env: Env;
  logger: Logger;
  pool: pg.Pool;
  ledgers: { observe(listener: (workspaceId: string, entries: readonly Entry[]) => void): unknown };
}

export interface StreamReading {
  workspace_id: string;
  id: string;
  enabled: boolean;
  lag: number;
  lag_seconds: number;
  failures: number;
}
