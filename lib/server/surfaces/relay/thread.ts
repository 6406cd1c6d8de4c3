import { DAY_MS } from '@/lib/engine/model/units';
import type { Carryover } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { parseExactJson, writeJson } from '@/lib/server/platform/exact-json';
import type { RemovedCall } from './protocols/protocol';
import type { Ruling } from './rulings';

/** A conversation that rests for longer starts a new run. */
export const THREAD_LIFE_MS = 7 * DAY_MS;

/** What a reply leaves for the next turn of its conversation. It holds no words of the conversation. */
export interface Thread {
  run_id: string;
  /** The marks of the inputs that provenance has read. */
  seen: string;
  /** The marks of the tools that were offered, each with whether the model was shown it. */
  offers?: string;
  /** The decision of each call that was delivered. */
  decisions?: [callId: string, decisionId: string][];
  /** Calls that the provider remembers and the client never saw. */
  unanswered?: RemovedCall[];
}

/** What a request that went unanswered leaves for its resend. */
export interface Attempt {
  thread: Thread;
  count: number;
  /** The provider's reply as it was received, in Base64, and the verdicts on its calls. */
  held?: { id: string; reply: string; streamed: boolean; rulings: Ruling[] };
}

export function threadCarryovers(links: string[], thread: Thread): Carryover[] {
  const value = JSON.stringify(thread);
  return links.map((key) => ({ key, value, expiresAt: Date.now() + THREAD_LIFE_MS }));
}

export const parseThread = (value: string): Thread => JSON.parse(value) as Thread;

export function attemptCarryover({ runtime }: Agent, key: string, attempt: Attempt, expiresAt: number): Carryover {
  return { key, value: runtime.keyring.encrypt(writeJson(attempt), key), expiresAt };
}

export function parseAttempt({ runtime }: Agent, key: string, value: string): Attempt {
  return parseExactJson(runtime.keyring.decrypt(value, key)) as Attempt;
}
