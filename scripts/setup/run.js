// Everything in this folder runs before dependencies are installed, so it imports only Node's own modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';

export const root = path.join(import.meta.dirname, '..', '..');

const QUIET_TOOLS = { NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1', PRISMA_HIDE_UPDATE_MESSAGE: '1' };
const HEARTBEAT_MS = 15_000;

/**
 * Runs a program in the project's folder. Unless `live`, its output is shown only if it fails.
 * @param {string[]} command
 * @param {{ env?: Record<string, string>, live?: boolean }} [options]
 * @returns {Promise<void>}
 */
export async function run([program = '', ...args], { env, live = false } = {}) {
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...QUIET_TOOLS, ...env },
    stdio: live ? ['ignore', 'inherit', 'inherit'] : ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => (output += chunk));
  const stop = () => {
    child.kill();
    process.exit(1);
  };
  process.once('SIGTERM', stop);
  const [code] = await once(child, 'close').finally(() => process.off('SIGTERM', stop));
  if (code !== 0) throw new Error(`${output}\nThis command failed: ${[program, ...args].join(' ')}`.trim());
}

/**
 * A dependency's own script, started without a shell so that it works on every system.
 * @param {string} script its path under node_modules
 * @param {...string} args
 * @returns {string[]}
 */
export function tool(script, ...args) {
  return [process.execPath, path.join(root, 'node_modules', script), ...args];
}

/**
 * @param {...string} args
 * @returns {string[]}
 */
export function npm(...args) {
  const script = process.env.npm_execpath;
  return script?.endsWith('npm-cli.js') ? [process.execPath, script, ...args] : ['npm', ...args];
}

/**
 * Shows progress on standard error, which leaves standard output to the command itself.
 * @param {string} title
 * @param {() => Promise<unknown>} work
 * @returns {Promise<void>}
 */
export async function step(title, work) {
  const began = Date.now();
  const elapsed = () => `${Math.round((Date.now() - began) / 1000)} s`;
  console.error(`▸ ${title}…`);
  const heartbeat = setInterval(() => console.error(`  still working (${elapsed()})`), HEARTBEAT_MS);
  await work().finally(() => clearInterval(heartbeat));
  console.error(`  done in ${elapsed()}`);
}

/**
 * @param {unknown} error
 * @returns {never}
 */
export function fail(error) {
  console.error(`\n${error instanceof Error ? error.message : String(error)}`);
  process.exit(1);
}
