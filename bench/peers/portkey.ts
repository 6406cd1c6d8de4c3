import path from 'node:path';
import { freePort } from '@/test/free-port';
import { ROOT, startProgram } from '../session';
import { installPackage } from './install';

/** It would listen on every interface, so a preload confines it to loopback. */
export async function startPortkey(): Promise<string> {
  // With later versions of its server library, which its range also allows, it answers streams with a 500.
  const server = path.join(
    installPackage('@portkey-ai/gateway', '1.15.2', '@hono/node-server@1.13.8'),
    'build',
    'start-server.js',
  );
  const port = await freePort();
  const args = ['--import', path.join(ROOT, 'test', 'mcp', 'loopback-only.js'), server, `--port=${port}`, '--headless'];
  await startProgram(process.execPath, args, `http://127.0.0.1:${port}`, { ...process.env, NODE_ENV: 'production' });
  return `http://127.0.0.1:${port}`;
}
