import { expect, test } from 'vitest';
import { freePort } from '@/test/free-port';
import { newStorage, runCli, startServer } from '@/test/harness';
import { signIn } from '@/test/people';
import { OWNER } from '@/test/server-process';

test('the demo loads through a running server, or straight into a stopped one', async () => {
  const server = await startServer({ database: 'embedded' });
  const demo = (...args: string[]) => runCli(['demo', '--url', server.url, ...args], { env: server.storage.env });

  expect(await demo()).toMatchObject({ code: 1, stderr: expect.stringContaining('--token') });
  expect(await demo('--token', OWNER.token)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"Demo" is ready'),
  });
  await server.stop();
  const { code, stdout } = await demo();
  expect([code, stdout]).toEqual([0, expect.stringContaining('"Demo 2" is ready')]);

  await server.restart();
  const owner = await signIn(server.url, OWNER.email, OWNER.password);
  const headers = { 'x-sluice-workspace': /workspace=(\w+)/.exec(stdout)![1]! };
  expect(
    (await owner.send('GET', '/api/workspace/firewall/runs/renewals-review', undefined, headers)).body,
  ).toMatchObject({ denied: 1 });
});

test('the demo asks for an owner when there is none', async () => {
  const { env } = await newStorage('embedded');
  const outcome = await runCli(['demo', '--url', `http://127.0.0.1:${await freePort()}`], { env });
  expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining('needs an owner') });
});
