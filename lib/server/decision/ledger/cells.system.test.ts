import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { emptyMemory } from '@/lib/engine/provenance';
import { newWorkspace, startServer } from '@/test/harness';
import { Cells } from './cells';

test('trimming drops no more than it must: the oldest cells that are saved and unused, and no memory for their sake', async () => {
  const server = await startServer({ database: 'postgres' });
  const pool = new pg.Pool({ connectionString: server.storage.env.DATABASE_URL });
  onTestFinished(() => pool.end());
  const cells = new Cells((await newWorkspace(server)).id);
  const keys = Array.from({ length: 10 }, (_, number) => `test:${number}`);
  const write = (key: string, seq: number) => cells.apply([{ key, change: () => seq }], seq);
  await cells.load(pool, ['m:run', ...keys]);
  cells.apply([{ key: 'm:run', change: emptyMemory }], 1);
  for (const key of keys) write(key, 1);
  await cells.save(pool);
  write('test:0', 2);
  cells.trim('others', 1);
  cells.get('test:1');

  cells.trim('others', 0.75);
  const isCached = (key: string): boolean => {
    try {
      return cells.get(key) !== undefined;
    } catch {
      return false;
    }
  };
  expect(['m:run', ...keys].filter((key) => !isCached(key))).toEqual(['test:2', 'test:3', 'test:4']);
});
