import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { eventually } from '../eventually';
import { freePort } from '../free-port';

const scriptOf = (name: string) =>
  path.join(import.meta.dirname, '../../node_modules/@modelcontextprotocol', name, 'dist/index.js');

export const FILESYSTEM_SERVER = scriptOf('server-filesystem');
const EVERYTHING_SERVER = scriptOf('server-everything');

/** The official `server-everything`, over HTTP. */
export async function startEverything(port?: number) {
  port ??= await freePort();
  const preload = new URL('./loopback-only.js', import.meta.url).href;
  const child = spawn(process.execPath, ['--import', preload, EVERYTHING_SERVER, 'streamableHttp'], {
    env: { PORT: String(port) } as any,
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}/mcp`;
  await eventually(() => fetch(url));
  return { url, port, close: () => (child.kill('SIGKILL'), exited) };
}
