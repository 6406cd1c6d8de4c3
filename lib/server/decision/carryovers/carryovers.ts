import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { lines, query } from '@/lib/server/decision/ledger/sql';
import type { Runtime } from '@/lib/server/decision/runtime';
import { batched } from '@/lib/server/platform/batched';

/** What one request leaves for the agent's next one. Unlike the log it lapses, so nothing may count on it. */
export interface Carryover {
  key: string;
  /** One line, and not empty. */
  value: string;
  expiresAt: number;
}

interface Visit {
  workspaceId: string;
  reads: string[];
  writes: Carryover[];
}

type Table = (visit: Visit) => Promise<Map<string, string>>;

const column = (position: number): string => `string_to_array($${position}, E'\\n')`;

// One statement serves every waiting request. Writes are sorted, so that two replicas lock rows in the same order.
const WRITE_AND_READ = `
  WITH written AS (
    INSERT INTO memos
    SELECT * FROM unnest(${column(1)}, ${column(2)}, ${column(3)}, ${column(4)}::bigint[]) ORDER BY 1, 2
    ON CONFLICT (workspace_id, key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at)
  SELECT key, value FROM unnest(${column(5)}, ${column(6)}) AS wanted (workspace_id, key), LATERAL (
    SELECT value, expires_at FROM memos WHERE (workspace_id, key) = (wanted.workspace_id, wanted.key) OFFSET 0) AS found
  WHERE expires_at > $7`;

function openTable(pool: pg.Pool): Table {
  return batched(async (visits: Visit[]) => {
    const latest = new Map<string, Carryover & { workspaceId: string }>();
    for (const { workspaceId, writes } of visits)
      for (const { key, value, expiresAt } of writes) latest.set(key, { workspaceId, key, value, expiresAt });
    const written = [...latest.values()];
    const values = [
      ...(['workspaceId', 'key', 'value', 'expiresAt'] as const).map((field) =>
        lines(written.map((carryover) => carryover[field])),
      ),
      lines(visits.flatMap(({ workspaceId, reads }) => reads.map(() => workspaceId))),
      lines(visits.flatMap(({ reads }) => reads)),
      Date.now(),
    ];
    // Named, so that it is planned once for each connection.
    const { rows } = await pool.query<Pick<Carryover, 'key' | 'value'>>({
      name: 'carryovers',
      text: WRITE_AND_READ,
      values,
    });
    return new Map(rows.map(({ key, value }) => [key, value]));
  });
}

const tables = new WeakMap<pg.Pool, Table>();

function visit({ runtime: { pool }, workspaceId }: Agent, reads: string[], writes: Carryover[]): ReturnType<Table> {
  const table = tables.get(pool) ?? openTable(pool);
  tables.set(pool, table);
  return table({ workspaceId, reads, writes });
}

/** As much of an agent as names its carryovers, which another thread can have too. */
export interface KeyOwner {
  runtime: Pick<Runtime, 'keyring'>;
  key: Pick<Agent['key'], 'id' | 'lineage_id'>;
}

/** Private to the agent's key and its successors. */
export function carryoverKey({ runtime, key }: KeyOwner, ...parts: string[]): string {
  return runtime.keyring.digest('memo', [key.lineage_id ?? key.id, ...parts].join('\0'));
}

const runPrefix = ({ keyring }: Runtime, runId: string): string => keyring.digest('memo', `run\0${runId}`);

/** A new key, for a value that is erased with its run's user. */
export function keyInRun({ runtime }: Agent, runId: string): string {
  return `${runPrefix(runtime, runId)} ${randomUUID()}`;
}

export async function eraseCarryovers(runtime: Runtime, workspaceId: string, runIds: string[]): Promise<void> {
  await query(runtime.pool, `DELETE FROM memos WHERE workspace_id = $1 AND split_part(key, ' ', 1) = ANY($2::text[])`, [
    workspaceId,
    runIds.map((runId) => runPrefix(runtime, runId)),
  ]);
}

/** The values in the order of their keys. */
export async function readCarryovers(agent: Agent, keys: string[]): Promise<(string | undefined)[]> {
  const found = await visit(agent, keys, []);
  return keys.map((key) => found.get(key));
}

export async function writeCarryovers(agent: Agent, carryovers: Carryover[]): Promise<void> {
  if (carryovers.length > 0) await visit(agent, [], carryovers);
}

export const erased = (key: string): Carryover => ({ key, value: 'erased', expiresAt: 0 });

/** True for the first caller only, on whichever replica. */
export async function claimCarryover(
  { runtime, workspaceId }: Agent,
  key: string,
  expiresAt: number,
): Promise<boolean> {
  const insert = `INSERT INTO memos VALUES ($1, $2, 'claimed', $3) ON CONFLICT DO NOTHING RETURNING key`;
  return (await query(runtime.pool, insert, [workspaceId, key, expiresAt])).length > 0;
}
