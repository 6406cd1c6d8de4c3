import type pg from 'pg';
import type { Agent } from '../gateway/agent';
import { batched } from './batched';

/** What one request leaves for the agent's next one. Unlike the log it lapses, and no verdict depends on it. */
export interface Memo {
  key: string;
  value: string;
  expiresAt: number;
}

interface Place {
  workspaceId: string;
  key: string;
}

const READ = `
  SELECT key, value FROM unnest($1::text[], $2::text[]) AS wanted (workspace_id, key)
  JOIN memos USING (workspace_id, key) WHERE expires_at > $3`;

// Sorted, so that two replicas lock rows in the same order.
const WRITE = `
  INSERT INTO memos SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[]) ORDER BY 1, 2
  ON CONFLICT (workspace_id, key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at`;

class MemoTable {
  constructor(private readonly pool: pg.Pool) {}

  readonly read = batched(async (places: Place[]) => {
    const values = [places.map(({ workspaceId }) => workspaceId), places.map(({ key }) => key), Date.now()];
    const { rows } = await this.pool.query<Pick<Memo, 'key' | 'value'>>(READ, values);
    return new Map(rows.map(({ key, value }) => [key, value]));
  });

  readonly write = batched(async (memos: (Memo & Place)[]) => {
    const latest = [...new Map(memos.map((memo) => [memo.key, memo])).values()];
    const columns = ['workspaceId', 'key', 'value', 'expiresAt'] as const;
    await this.pool.query(
      WRITE,
      columns.map((column) => latest.map((memo) => memo[column])),
    );
  });
}

const tables = new WeakMap<pg.Pool, MemoTable>();

function tableOf({ runtime: { pool } }: Agent): MemoTable {
  const table = tables.get(pool) ?? new MemoTable(pool);
  tables.set(pool, table);
  return table;
}

/** Private to the agent's key and its successors. */
export function memoKey({ runtime, key }: Agent, ...parts: string[]): string {
  return runtime.keyring.digest('memo', [key.lineage_id ?? key.id, ...parts].join('\0'));
}

/** The values in the order of their keys. */
export async function readMemos(agent: Agent, keys: string[]): Promise<(string | undefined)[]> {
  const found = await tableOf(agent).read(keys.map((key) => ({ workspaceId: agent.workspaceId, key })));
  return keys.map((key) => found.get(key));
}

export async function writeMemos(agent: Agent, memos: Memo[]): Promise<void> {
  if (memos.length > 0) await tableOf(agent).write(memos.map((memo) => ({ ...memo, workspaceId: agent.workspaceId })));
}

export const erased = (key: string): Memo => ({ key, value: '', expiresAt: 0 });
