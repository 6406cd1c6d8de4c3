import { ApiError, invalidField } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import { IDEMPOTENCY_WINDOW_MS, type RememberedAnswer } from '@/lib/engine/updates';
import type { Moment } from '@/lib/server/decision/ledger/task';
import type { Incoming } from '@/lib/server/platform/http/message';
import type { Agent } from './agent';

export interface Idempotency {
  /** The cell of the request's first call, which speaks for the whole request. */
  lead: string;
  cell: string;
  body_digest: string;
}

export function idempotencyKeyOf(request: Incoming): string | undefined {
  const header = request.header('idempotency-key') || undefined;
  if (header && header.length > LIMITS.idLength)
    throw invalidField('Idempotency-Key', `must be at most ${LIMITS.idLength} characters`);
  return header;
}

/** Gives each call of the request its own cell. */
export function idempotencyFor(
  { hashing, key }: Agent,
  header: string | undefined,
  hashOfBody: string,
): ((index: number) => Idempotency) | undefined {
  if (header === undefined) return undefined;
  const lead = `i:${hashing.keyed(`${key.id}:${header}`)}`;
  const body_digest = hashing.keyed(hashOfBody);
  return (index) => ({ lead, cell: index === 0 ? lead : `${lead}:${index}`, body_digest });
}

/** The position of the decision that already answered this call. */
export function findEarlierAnswer(
  { state, now }: Moment,
  { lead, cell, body_digest }: Idempotency,
): number | undefined {
  const [first, own] = [lead, cell].map((key) => {
    const answer = state.get<RememberedAnswer>(key);
    return answer && now - answer.at < IDEMPOTENCY_WINDOW_MS ? answer : undefined;
  });
  if (first && first.body_digest !== body_digest)
    throw new ApiError(
      'idempotency_mismatch',
      'Idempotency-Key: was used within the hour with another body. Use a new one for each call.',
    );
  return own?.body_digest === body_digest ? own.seq : undefined;
}
