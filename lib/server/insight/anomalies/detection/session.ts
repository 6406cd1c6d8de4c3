import { WallClock } from '@/lib/engine/anomalies/wall-clock';
import { DEFAULT_SETTINGS } from '@/lib/engine/model/config-types';
import type { Tx } from '@/lib/server/platform/db/client';

/** One workspace's hours, as its clocks show them. */
export interface Session {
  tx: Tx;
  workspaceId: string;
  clock: WallClock;
  /** The import whose calls are being scored; absent for live calls. */
  importId?: string;
}

/** One for each zone in use, since a clock is slow to make and remembers its offsets. */
const clocks = new Map<string, WallClock>();

export async function readSession(tx: Tx, workspaceId: string): Promise<Session> {
  const [row] = await tx.$queryRaw<{ zone: string | null }[]>`
    SELECT settings->>'timezone' AS zone FROM workspaces WHERE id = ${workspaceId}`;
  const zone = row?.zone ?? DEFAULT_SETTINGS.timezone;
  const clock = clocks.get(zone) ?? new WallClock(zone);
  clocks.set(zone, clock);
  return { tx, workspaceId, clock };
}

/** Live detection, imports and triage take turns at a workspace's baseline. Decisions never wait for this lock. */
export async function lockSession(tx: Tx, workspaceId: string): Promise<Session> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('sluice anomalies'), hashtext(${workspaceId}))`;
  return readSession(tx, workspaceId);
}
