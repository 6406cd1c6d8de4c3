import { PGlite } from '@electric-sql/pglite';
import pg from 'pg';
import { afterAll, expect, test } from 'vitest';
import { GuestClient } from './guest-client';
import { SessionStream } from './session-stream';
import { Sessions } from './sessions';

const pglite = await PGlite.create();
afterAll(() => pglite.close());

const sessions = new Sessions((bytes) => {
  const chunks: Buffer[] = [];
  void pglite.execProtocolRawStream(bytes, { syncToFs: false, onRawData: (chunk) => chunks.push(Buffer.from(chunk)) });
  return Buffer.concat(chunks);
});

async function connect(isGuest: boolean) {
  const stream = new SessionStream((port) => sessions.accept({ port, isGuest }));
  const client = new (isGuest ? GuestClient : pg.Client)({ stream: () => stream, user: 'postgres', ssl: false });
  await client.on('error', () => undefined).connect();
  return { client, cut: () => stream.destroy() };
}

test("one connection's statements never join another's transaction, which ends with its connection", async () => {
  const [host, guest] = [await connect(false), await connect(true)];
  await host.client.query('CREATE TABLE notes (author text)');
  await guest.client.query(`BEGIN; INSERT INTO notes VALUES ('guest')`);
  const written = host.client.query(`INSERT INTO notes VALUES ('host')`);
  expect((await guest.client.query('SELECT * FROM notes')).rows).toEqual([{ author: 'guest' }]);
  await expect(guest.client.query('SELECT 1 / $1', [0])).rejects.toThrow('division by zero');
  guest.cut();
  await written;
  expect((await host.client.query('SELECT * FROM notes')).rows).toEqual([{ author: 'host' }]);
  await host.client.end();
});

test("guests come and go without touching the host's named statements, which a new host can prepare again", async () => {
  const named = (value: number) => ({ name: 'same', text: `SELECT ${value} AS value` });
  for (const value of [1, 2]) {
    const { client: host } = await connect(false);
    await host.query(named(value));
    const { client: guest } = await connect(true);
    expect((await guest.query(named(9))).rows).toEqual([{ value: 9 }]);
    await guest.end();
    expect((await host.query(named(value))).rows).toEqual([{ value }]);
    await host.end();
  }
});
