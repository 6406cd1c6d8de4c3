// Next reloads pages by itself; this rebuilds and restarts the server when its own code changes.
import './setup/require-node.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { stopWithNpm } from '../lib/cli/stop-with-npm.js';
import { ensureBuilt } from './setup/build.js';
import { fail, root } from './setup/run.js';

stopWithNpm();
await ensureBuilt([]).catch(fail);
const { watchServer } = await import('./bundle.js');
const folder = path.join(root, '.cache', 'dev');

/** @type {import('node:child_process').ChildProcess | undefined} */
let server;

async function stopServer() {
  if (server?.exitCode === null && server.kill()) await once(server, 'exit');
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stopServer().then(() => process.exit(0)));

await watchServer(folder, async () => {
  await stopServer();
  server = spawn(process.execPath, ['--enable-source-maps', path.join(folder, 'sluice.js'), 'start', '--dev'], {
    stdio: 'inherit',
    env: { SLUICE_SHUTDOWN_SECONDS: '0', ...process.env },
  });
});
