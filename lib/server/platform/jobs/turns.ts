import { setTimeout as sleep } from 'node:timers/promises';

const MOST_AT_ONCE = 100;

interface Turns<Receiver> {
  everyMs: number;
  due(): Promise<Receiver[]>;
  work(receiver: Receiver): Promise<unknown>;
  onError(error: unknown): void;
}

/** Each receiver has its own turn, so that a slow one delays nobody else. It ends when no turn is under way. */
export async function takeTurns<Receiver extends { id: string }>(
  signal: AbortSignal,
  { everyMs, due, work, onError }: Turns<Receiver>,
): Promise<void> {
  const turns = new Map<string, Promise<unknown>>();
  try {
    do {
      for (const receiver of await due()) {
        if (turns.has(receiver.id) || turns.size >= MOST_AT_ONCE) continue;
        const turn = work(receiver)
          .catch(onError)
          .finally(() => turns.delete(receiver.id));
        turns.set(receiver.id, turn);
      }
      if (turns.size > 0) await sleep(everyMs);
    } while (turns.size > 0 && !signal.aborted);
  } finally {
    await Promise.all(turns.values());
  }
}
