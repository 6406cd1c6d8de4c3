import type { Agent } from 'node:http';
import { proxyFor, readProxySettings } from '@/lib/server/platform/proxy-settings';
import { findLogin, type Login, readLogin } from '../saved-login';
import { sendEvent } from './send-event';

const USAGE = 'Usage: sluice hook AGENT [--url ADDRESS | --login FILE], with the event on standard input.';
const EXIT_BLOCK = 2;

/** Either option keeps a project's own environment from sending the question to another server. */
function loginFor([option, value, ...rest]: string[]): Login {
  if (option === undefined) return findLogin();
  if (!value || rest.length > 0 || !['--url', '--login'].includes(option)) throw new Error(USAGE);
  const login = option === '--url' ? findLogin(value) : readLogin(value);
  if (!login) throw new Error('Nobody is logged in. Run "sluice login URL".');
  return login;
}

/** Without TLS a proxy could answer in Sluice's place, so an address that is pinned against the environment gets none. */
async function proxyTo({ url }: Login, isPinned: boolean): Promise<Agent | undefined> {
  const proxies = readProxySettings(process.env);
  if ((isPinned && !url.startsWith('https:')) || !proxyFor(proxies, new URL(url))) return undefined;
  return (await import('@/lib/server/platform/outbound/proxy-agent')).proxyAgentFor(proxies, url);
}

async function readEvent(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks);
}

function block(agent: string, reason: string): void {
  // Copilot reads only the answer. The others stop at this exit code, and at no other, and give the model the error.
  if (agent === 'copilot')
    console.log(JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: reason }));
  else process.exitCode = EXIT_BLOCK;
  // A connection that is still being opened would keep the process, and so the agent, waiting.
  process.stderr.write(`${reason}\n`, () => process.stdout.write('', () => process.exit()));
}

/** Passes a coding agent's event to Sluice, and the answer back. Whatever goes wrong blocks the call. */
export async function runHook([agent = '', ...options]: string[]): Promise<void> {
  try {
    if (!/^[a-z][a-z-]*$/.test(agent)) throw new Error(USAGE);
    const event = await readEvent();
    const login = loginFor(options);
    process.stdout.write(await sendEvent(login, agent, event, await proxyTo(login, options.length > 0)));
  } catch (error) {
    block(agent, `Sluice could not check this, so it is blocked. ${(error as Error).message}`);
  }
}
