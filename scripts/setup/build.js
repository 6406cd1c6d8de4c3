import fs from 'node:fs';
import path from 'node:path';
import { lockFolder } from '../../lib/server/platform/folder-lock.js';
import { ensureInstalled } from './install.js';
import { root, run, step, tool } from './run.js';
import { whenChanged } from './stamps.js';

const CONSOLE_INPUTS = [
  ...['app', 'components', 'public', 'lib/client', 'lib/contracts', 'lib/engine', 'lib/server/main/shared-process.ts'],
  ...['instrumentation.ts', 'proxy.ts', 'next.config.js', 'postcss.config.js', 'tsconfig.json'],
];

const TARGETS = {
  client: () =>
    whenChanged({ output: 'lib/server/platform/db/generated', inputs: ['prisma/schema'] }, () =>
      step('Generating the database client', () =>
        // Generating never runs the schema engine; naming any program keeps Prisma from downloading it.
        run(tool('prisma/build/index.js', 'generate'), { env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath } }),
      ),
    ),

  server: () =>
    whenChanged({ output: 'dist/server', inputs: ['lib', 'prisma/schema', 'scripts/bundle.js'] }, () =>
      step('Building the server', async () => {
        const folder = path.join(root, 'dist', 'server');
        fs.rmSync(folder, { recursive: true, force: true });
        await (await import('../bundle.js')).bundleServer(folder);
      }),
    ),

  console: () =>
    whenChanged({ output: '.next', inputs: CONSOLE_INPUTS }, () =>
      step('Building the console', () => run(tool('next/dist/bin/next', 'build'), { env: { NODE_ENV: 'production' } })),
    ),

  sdk: () =>
    whenChanged({ output: 'dist/sdk', inputs: ['lib/sdk', 'tsconfig.sdk.json', 'scripts/bundle.js'] }, () =>
      step('Building the SDK', async () => {
        const folder = path.join(root, 'dist', 'sdk');
        fs.rmSync(folder, { recursive: true, force: true });
        await (await import('../bundle.js')).bundleSdk(folder);
      }),
    ),

  wheel: () =>
    whenChanged(
      { output: 'dist/python', inputs: ['python/sluice', 'python/pyproject.toml', 'scripts/python-wheel.js'] },
      async () => (await import('../python-wheel.js')).packWheel(path.join(root, 'dist', 'python')),
    ),

  'client-package': async () => {
    await TARGETS.sdk();
    await TARGETS.wheel();
    const inputs = ['lib', 'package.json', 'scripts/bundle.js', 'scripts/client-package.js'];
    await whenChanged({ output: 'dist/client', inputs }, () =>
      step('Packing the client', async () =>
        (await import('../client-package.js')).packClient(path.join(root, 'dist', 'client')),
      ),
    );
  },
};

/**
 * Installs and builds whatever is missing or out of date. Commands started together take turns.
 * @param {(keyof typeof TARGETS)[]} targets
 * @returns {Promise<void>}
 */
export async function ensureBuilt(targets) {
  const lock = await lockFolder(path.join(root, '.cache', 'build-lock'), {
    waitMs: Infinity,
    onWait: () => console.error('▸ Waiting for another build in this folder…'),
  });
  try {
    await ensureInstalled();
    for (const target of ['client', ...targets]) await TARGETS[/** @type {keyof typeof TARGETS} */ (target)]();
  } finally {
    if ('release' in lock) lock.release();
  }
}
