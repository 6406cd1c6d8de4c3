import type { Edits } from './edit-request';
import { toFailure } from './failures';
import type { OpenTurn } from './open-turn';
import { RelayError } from './protocols/failure';
import type { Upstream } from './providers/routing';
import { callProvider, type UpstreamReply } from './upstream';

const REFUSED = [400, 404, 422];

export const isRefusal = (error: unknown): error is RelayError =>
  error instanceof RelayError && REFUSED.includes(error.failure.providerStatus ?? 0);

/** Sends a request. What the relay added must never be why it fails, so after a refusal it goes again without that. */
export async function sendTurn(
  { agent, sent, outline, protocol, request: from }: OpenTurn,
  upstream: Upstream,
  edits: Edits,
): Promise<{ reply: UpstreamReply; entries: number | undefined }> {
  const { path, query, model } = outline.target;
  const send = (body: string | Uint8Array): Promise<UpstreamReply> =>
    callProvider(agent.runtime, upstream, { path, query, model, body, from });
  const { body, entries } = await sent.ask('write', edits).catch((error: unknown) => {
    // Nothing has been sent.
    throw new RelayError({ ...toFailure(agent.runtime, error), free: true });
  });
  try {
    return { reply: await send(body), entries };
  } catch (error) {
    if (!isRefusal(error) || !protocol.withoutAdditions) throw error;
    const plainer = await sent.ask('writePlainer', { edits, refusal: error.failure });
    if (!plainer) throw error;
    return { reply: await send(plainer), entries };
  }
}
