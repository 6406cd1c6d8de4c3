import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../upstream/caller';
import { permitsRequest } from '../upstream/features';
import type { Source } from './proxy';

// Clients give up on a request after 60 seconds, and the call still has to run.
const WAIT_MS = 30_000;
const POLL_MS = 500;

/** Has a client that can open a URL send its user to connect, and gives them time. The call then goes on either way. */
export async function offerToConnect({ name, link, features = 0 }: Source, caller: Caller): Promise<void> {
  const { url } = (await link.missingGrant()) ?? {};
  if (!url) return;
  const message = `Connect your own account at "${name}" in Sluice, so that this call can run as you.`;
  const params = { mode: 'url', url, message, elicitationId: randomUUID() } as const;
  const request = { method: 'elicitation/create', params } as const;
  if (!permitsRequest(features, request.method, params)) return;
  const answers = await caller.ask({ connect: request }).catch(() => undefined);
  const isAccepted = (answers?.connect as { action?: unknown } | undefined)?.action === 'accept';
  const until = Date.now() + WAIT_MS;
  while (isAccepted && Date.now() < until && !caller.signal.aborted && (await link.missingGrant()))
    await sleep(POLL_MS);
  caller.signal.throwIfAborted();
}
