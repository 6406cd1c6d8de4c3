import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` until it neither throws nor returns false, and gives its result. */
export async function eventually<T>(attempt: () => T | Promise<T>, { timeoutMs = 60_000 } = {}): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 25; ; pause = Math.min(pause * 2, 400)) {
    try {
      const result = await attempt();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${attempt.toString()}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}
