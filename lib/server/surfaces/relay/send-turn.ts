import { writeJson } from '@/lib/server/platform/exact-json';
import type { OpenTurn } from './open-turn';
import { RelayError } from './protocols/failure';
import type { Json } from './protocols/json';
import type { Upstream } from './providers/routing';
import { callProvider, type UpstreamReply } from './upstream';

const REFUSED = [400, 404, 422];

/** Sends a request. What the relay added must never be why it fails, so after a refusal it goes again without that. */
export async function sendTurn(
  turn: OpenTurn,
  upstream: Upstream,
  body: Json,
  unrestored: () => Json | undefined,
): Promise<UpstreamReply> {
  const { agent, target, route, protocol } = turn;
  const request = {
    path: target.path,
    query: target.query,
    model: route.model,
    body: writeJson(body),
    from: turn.request,
  };
  try {
    return await callProvider(agent.runtime, upstream, request);
  } catch (error) {
    if (!(error instanceof RelayError) || !REFUSED.includes(error.failure.providerStatus ?? 0)) throw error;
    const plainer = protocol.withoutAdditions?.(body, turn.body, error.failure) ?? unrestored();
    if (!plainer) throw error;
    return sendTurn(turn, upstream, plainer, unrestored);
  }
}
