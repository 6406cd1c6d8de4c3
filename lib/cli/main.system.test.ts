import path from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '@/test/free-port';
import { eventually, newStorage, runCli, startServer } from '@/test/harness';
import { queryOnce } from '@/test/postgres-cluster';

const START = ['start', '--no-console'];

function expectPlainFailure(outcome: Awaited<ReturnType<typeof runCli>>, cause: string) {
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(outcome.stderr).not.toMatch(/^\s+at /m);
}

test('every command has help, and exits 0 with it', async () => {
  const help = await runCli(['--help']);
  const commands = [...help.stdout.split('Commands:')[1]!.matchAll(/^ {2}(?!help)([a-z-]+)/gm)].map(
    ([, name]) => name!,
  );
  expect(commands).toEqual(expect.arrayContaining(['start', 'backup', 'restore']));
  for (const command of commands) {
    const outcome = await runCli([command, '--help']);
    expect(outcome).toMatchObject({ code: 0, stdout: expect.stringContaining(`Usage: sluice ${command}`) });
  }
  expect((await runCli(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.each([
  [['strat'], 'Did you mean start?'],
  [['start', '--colour'], "unknown option '--colour'"],
  [['backup'], "missing required argument 'file'"],
  [[], 'Usage: sluice'],
])('wrong usage %j exits 2', async (args, message) => {
  expect(await runCli(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test.each(['audit verify absent', 'audit verify log --jwks absent', 'policy test absent'])(
  '%s names the missing file',
  async (command) =>
    expectPlainFailure(await runCli(command.split(' ')), 'sluice: absent: no such file or directory\n'),
);

test('a start that cannot work exits 1 and names the mend', async () => {
  const server = await startServer({ database: 'postgres' });
  const start = (env: object) => runCli(START, { env: { ...server.storage.env, ...env } });
  const unused = `postgres://sluice:hunter2@127.0.0.1:${await freePort()}/sluice`;

  expectPlainFailure(await start({ PORT: 'eighty' }), 'PORT: must be a whole number');
  expectPlainFailure(await start({ PORT: new URL(server.url).port }), 'another program is using that port');
  expectPlainFailure(
    await start({ SLUICE_DATA_DIR: path.join(server.storage.folder, 'other') }),
    'SLUICE_SECRET is not set',
  );
  const unreachable = await start({ DATABASE_URL: unused });
  expectPlainFailure(unreachable, 'Cannot use the PostgreSQL database');
  expect(unreachable.stderr).not.toContain('hunter2');

  await queryOnce(
    server.storage.env.DATABASE_URL!,
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('x', '', '2999_future', now())`,
  );
  expectPlainFailure(await start({}), 'written by a newer Sluice');
});

test('a first start with no owner prints a set-up link, but not into the log', async () => {
  const env = { SLUICE_ADMIN_EMAIL: undefined, SLUICE_ADMIN_PASSWORD: undefined, SLUICE_ADMIN_TOKEN: undefined };
  const server = await startServer({ storage: await newStorage('embedded'), env });
  const link = await eventually(() => /^ {2}(http\S+)$/m.exec(server.logs())![1]!);
  expect(link).toContain(server.url);
  const logLines = server
    .logs()
    .split('\n')
    .filter((line) => line.startsWith('{'));
  expect(logLines.map((line) => JSON.parse(line).msg)).toContain('ready');
  expect(logLines.join()).not.toContain(link.slice(-20));
});
