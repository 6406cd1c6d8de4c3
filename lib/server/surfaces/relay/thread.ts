import { DAY_MS } from '@/lib/engine/model/units';
import type { Carryover } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { parseExactJson, writeJson } from '@/lib/server/platform/exact-json';
import type { Json } from './protocols/json';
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
  /** The id of the provider's last reply, if the client knows it by that of an earlier turn. */
  replyId?: string;
  /** Where the turns that the client never saw are stored. */
  detours?: string[];
}

/** The turns that came before the present one, within one request. */
export interface Hidden {
  turns: number;
  /** How many entries the request itself has. */
  at?: number;
  /** The replies whose calls were all denied, each followed by the denials. */
  entries: Json[];
  /** Their usage, in the provider's own form. */
  spent?: Json;
}

/** The provider's reply as it was received, in Base64. */
export interface Recording {
  reply: string;
  streamed: boolean;
}

/** What a request that went unanswered leaves for its resend. */
export interface Attempt {
  thread: Thread;
  count: number;
  /** The provider's reply, the verdicts on its calls, and what led to it. */
  held?: Recording & { id: string; rulings: Ruling[]; hidden?: Hidden };
}

export function threadCarryovers(links: string[], thread: Thread): Carryover[] {
  const value = JSON.stringify(thread);
  return links.map((key) => ({ key, value, expiresAt: Date.now() + THREAD_LIFE_MS }));
}

export const parseThread = (value: string): Thread => JSON.parse(value) as Thread;

/** For what holds words of the conversation. */
export function sealed({ runtime }: Agent, key: string, value: unknown, expiresAt: number): Carryover {
  return { key, value: runtime.keyring.encrypt(writeJson(value), key), expiresAt };
}

export function unsealed<Value>({ runtime }: Agent, key: string, value: string | undefined): Value | undefined {
  return value ? (parseExactJson(runtime.keyring.decrypt(value, key)) as Value) : undefined;
}
