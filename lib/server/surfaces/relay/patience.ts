import { DAY_MS } from '@/lib/engine/model/units';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { holdMsOf, SILENT_HOLD_SECONDS } from '@/lib/server/decision/gateway/wait';
import type { Incoming } from '@/lib/server/platform/http/message';

/** Longer than any approval lives. */
const UNLIMITED_SECONDS = (31 * DAY_MS) / 1000;
const BEAT_MS = 5000;
const SHORTEST_BEAT_MS = 200;
/** The official SDKs state their timeout in whole seconds. */
const TIMEOUT_HEADERS = ['x-stainless-read-timeout', 'x-stainless-timeout'];

/** How a conversation's request waits for approvers. */
export interface Patience {
  holdMs: number;
  /** The time between keep-alives. */
  beatMs: number;
  /** Whether a wait can outlast the silence that the client, or a proxy in front of it, will bear. */
  needsBeats: boolean;
}

/** A client's timeout does not end the wait: either keep-alives put it off, or its SDK sends the request again. */
export function patienceOf(agent: Agent, request: Incoming): Patience {
  const holdMs = holdMsOf(agent, request, UNLIMITED_SECONDS);
  const stated = TIMEOUT_HEADERS.map((name) => parseFloat(request.header(name) ?? '')).filter((each) => each >= 0);
  const silenceMs = 1000 * Math.min(SILENT_HOLD_SECONDS, ...stated);
  const beatMs = Math.max(SHORTEST_BEAT_MS, Math.min(BEAT_MS, silenceMs / 4));
  return { holdMs, beatMs, needsBeats: holdMs > silenceMs };
}
