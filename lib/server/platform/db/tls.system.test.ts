import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLogger } from '@/lib/server/platform/logger';
import { newAuthority } from '@/test/company-network';
import { eventually, needs } from '@/test/harness';
import { queryOnce, startCluster } from '@/test/postgres-cluster';
import { openDatabase } from './database';

test('sslmode=verify-full takes a private authority from sslrootcert, and checks the name', async () => {
  needs('postgres');
  const [{ caFile, key, cert }, cluster] = await Promise.all([newAuthority(), startCluster('fsync = off\n')]);
  onTestFinished(cluster.remove);
  const [{ data_directory }] = await queryOnce(cluster.url, 'SHOW data_directory');
  const { uid, gid } = fs.statSync(data_directory);
  for (const [name, text] of Object.entries({ 'server.key': key, 'server.crt': cert })) {
    fs.writeFileSync(path.join(data_directory, name), text, { mode: 0o600 });
    fs.chownSync(path.join(data_directory, name), uid, gid);
  }
  for (const sql of ['ALTER SYSTEM SET ssl = on', 'SELECT pg_reload_conf()']) await queryOnce(cluster.url, sql);
  await eventually(async () => (await queryOnce(cluster.url, 'SHOW ssl'))[0].ssl === 'on');

  async function isEncrypted(host, query) {
    const databaseUrl = `${cluster.url.replace('127.0.0.1', host)}?${query}`;
    const { pool, close } = await openDatabase(
      { databaseUrl, databaseConnections: 2, dataDir: '' },
      createLogger('silent'),
    );
    const { rows } = await pool.query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()').finally(close);
    return rows[0].ssl;
  }
  const trusting = `sslmode=verify-full&sslrootcert=${caFile}`;
  expect(await isEncrypted('localhost', trusting)).toBe(true);
  expect(await isEncrypted('localhost', 'sslmode=no-verify')).toBe(true);
  await expect(isEncrypted('localhost', 'sslmode=verify-full')).rejects.toThrow(/certificate/);
  await expect(isEncrypted('localhost', 'sslmode=require')).rejects.toThrow(/certificate/);
  await expect(isEncrypted('127.0.0.1', trusting)).rejects.toThrow(/does not match/);
});
