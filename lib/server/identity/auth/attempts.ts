import { ApiError } from '@/lib/contracts/errors';
import type { Runtime } from '@/lib/server/decision/runtime';

const WINDOW_MINUTES = 15;

async function countAttempt({ db }: Runtime, subject: string): Promise<number> {
  const [counter] = await db.$queryRaw<{ attempts: number }[]>`
    INSERT INTO sign_in_counters AS c VALUES (${subject}, 1, now() + make_interval(mins => ${WINDOW_MINUTES}::int))
    ON CONFLICT (subject) DO UPDATE SET
      attempts = CASE WHEN c.resets_at > now() THEN c.attempts + 1 ELSE 1 END,
      resets_at = CASE WHEN c.resets_at > now() THEN c.resets_at ELSE excluded.resets_at END
    RETURNING attempts`;
  return counter?.attempts ?? Infinity;
}

/**
 * Makes an attempt unless a subject has reached its limit of failures. It is counted beforehand, so that parallel
 * guesses cannot outrun the count, and taken back if it succeeds.
 */
export async function limitFailures<Result>(
  runtime: Runtime,
  guessed: 'passwords' | 'codes',
  limits: Record<string, number>,
  attempt: () => Promise<Result>,
): Promise<Result> {
  for (const [subject, limit] of Object.entries(limits))
    if ((await countAttempt(runtime, subject)) > limit)
      throw new ApiError('rate_limited', `Too many wrong ${guessed}. Try again in ${WINDOW_MINUTES} minutes.`);
  const result = await attempt();
  if (!result) return result;
  for (const subject of Object.keys(limits))
    await runtime.db.signInCounter.updateMany({
      where: { subject, attempts: { gt: 0 } },
      data: { attempts: { decrement: 1 } },
    });
  return result;
}
