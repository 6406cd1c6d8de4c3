import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { version } from '../package.json';
import { npm, root, tool } from '../scripts/setup/run.js';
import { isolatedEnv, spawnServer } from './server-process';
import { createWorkspace } from './workspace';

const INSTALL_TIMEOUT_MS = 20 * 60_000;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-package-'));
const installed = path.join(folder, 'node_modules', 'sluice');

async function run([program, ...args]: string[], cwd = folder) {
  // What the outer npm exports would point this one back at the checkout.
  const env = Object.entries(isolatedEnv({})).filter(([name]) => !/^npm_config_(local_)?prefix$/i.test(name));
  const { stdout } = await promisify(execFile)(program!, args, { cwd, env: Object.fromEntries(env) }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

beforeAll(async () => {
  await run(npm('pack', '--loglevel=error', '--pack-destination', folder), root);
  fs.writeFileSync(path.join(folder, 'package.json'), '{"private":true,"type":"module"}');
  await run(npm('install', '--prefer-offline', '--no-audit', '--no-fund', `./sluice-${version}.tgz`));
}, INSTALL_TIMEOUT_MS);

afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

test('the package holds the built product and nothing local', async () => {
  expect(
    fs
      .readdirSync(installed)
      .filter((name) => !/^(node_modules|.*\.md)$/.test(name))
      .sort(),
  ).toEqual([...['.next', 'LICENSE', 'dist', 'docs', 'next.config.js', 'package.json', 'prisma']]);
  expect(await run(npm('exec', '--no', '--', 'sluice', '--version'))).toBe(`${version}\n`);
});

test('it serves the console, and judges a call made through sluice/sdk', async () => {
  const cli = path.join(folder, 'node_modules', '.bin', 'sluice');
  const env = { SLUICE_DATA_DIR: path.join(folder, 'data') };
  const server = await spawnServer(cli, env, path.join(folder, 'server.log'), []);
  onTestFinished(async () => void (await server.stop()));

  const page = await fetch(`${server.url}/sign-in`);
  const assets = [...(await page.text()).matchAll(/(?:src|href)="(\/_next\/[^"]+)"/g)].map(([, asset]) => asset);
  expect(page.status).toBe(200);
  expect(assets.length).toBeGreaterThan(1);
  for (const asset of assets) expect((await fetch(server.url + asset)).status, asset).toBe(200);
  expect((await fetch(`${server.url}/firewall/events`)).status).toBe(200);

  const { key } = await (await createWorkspace(server.url)).newAgent();
  fs.writeFileSync(
    path.join(folder, 'agent.ts'),
    `import { Sluice } from 'sluice/sdk';
     const sluice = new Sluice({ url: '${server.url}', apiKey: '${key}' });
     const decision = await sluice.evaluate({ tool_name: 'crm.read' });
     // @ts-expect-error the types are real, and not any
     void decision.no_such_field;
     console.log(decision.verdict);`,
  );
  await run(tool('typescript/bin/tsc', '--strict', '--module', 'nodenext', '--target', 'es2023', 'agent.ts'));
  expect(await run([process.execPath, 'agent.js'])).toBe('deny\n');
});
