import { readdirSync, readFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { expect, it } from 'vitest';

const MIGRATION = '20270103015000_feed';
const sqlOf = (name: string) => readFileSync(`prisma/migrations/${name}/migration.sql`, 'utf8');

it('an upgrade knows the hosts that earlier calls reached, and not those that they were kept from', async () => {
  const db = new PGlite();
  for (const name of readdirSync('prisma/migrations').sort()) if (name < MIGRATION) await db.exec(sqlOf(name));
  await db.exec(`INSERT INTO workspaces (id, name) VALUES ('ws', 'Name')`);
  const decisions = [
    { verdict: 'allow', destinations: ['api.example.com', '(unknown)', '::1'] },
    { verdict: 'deny', matches: [{ verdict: 'audit' }], destinations: ['drop.example.net'] },
    { verdict: 'audit', destinations: ['api.example.com', 'a"b.example.com'] },
    { run_id: '"verdict":"allow","destinations":["x"', verdict: 'deny', destinations: ['drop.example.net'] },
    { verdict: 'allow' },
  ];
  for (const [index, fields] of decisions.entries()) {
    const body = JSON.stringify({ type: 'decision', ...fields });
    await db.query(`INSERT INTO events VALUES ('ws', $1, $1, $2, '')`, [index + 1, body]);
  }
  await db.exec(sqlOf(MIGRATION));
  expect((await db.query('SELECT path, first_seen FROM anomaly_paths ORDER BY path')).rows).toEqual([
    { path: 'host ::1', first_seen: 1 },
    { path: 'host a"b.example.com', first_seen: 3 },
    { path: 'host api.example.com', first_seen: 1 },
  ]);
  await db.close();
}, 120_000);
