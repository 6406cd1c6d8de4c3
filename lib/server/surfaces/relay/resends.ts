import { hash } from 'node:crypto';
import type { CallContext } from '@/lib/contracts/decisions';
import { type Carryover, carryoverKey } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { hashJson } from '@/lib/server/decision/gateway/hash-json';
import type { Failure } from './protocols/failure';
import type { Json } from './protocols/json';
import { type Attempt, sealed, unsealed } from './thread';

/** An SDK sends a request again within eight seconds of a cut. */
const FAILURE_LIFE_MS = 10_000;

/** What earlier sendings of the same request have left. */
export interface Resend {
  /** What is the same in every resend of this request. */
  attemptKey: string;
  /** Left by the same request, sent before and not answered. */
  earlier: Attempt | undefined;
  /** How it has just failed, too late for a status. */
  untold: Failure | undefined;
}

const failureKey = (attemptKey: string): string => `${attemptKey}!`;

/** A request is known by its content, whatever its spacing and the order of its fields. Version 0.1.0 filed it by its bytes. */
export function resendKeys(agent: Agent, path: string, claimed: CallContext, body: Json, bytes: Buffer): string[] {
  const keyOf = (digest: string): string => carryoverKey(agent, 'attempt', path, JSON.stringify(claimed), digest);
  const byContent = keyOf(hashJson(body));
  return [byContent, keyOf(hash('sha256', bytes)), failureKey(byContent)];
}

/** Takes the keys of `resendKeys`, and what is stored under them. */
export function readResend(agent: Agent, keys: string[], values: (string | undefined)[]): Resend {
  const at = values[1] && !values[0] ? 1 : 0;
  const attemptKey = keys[at] as string;
  return {
    attemptKey,
    earlier: unsealed(agent, attemptKey, values[at]),
    untold: unsealed(agent, keys[2] as string, values[2]),
  };
}

export function untoldCarryover(agent: Agent, attemptKey: string, failure: Failure): Carryover {
  return sealed(agent, failureKey(attemptKey), failure, Date.now() + FAILURE_LIFE_MS);
}
