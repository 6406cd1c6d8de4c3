import { move, transferableSymbol, valueSymbol } from 'piscina';
import { ApiError, type ErrorBody } from '@/lib/contracts/errors';

/** A class does not cross threads, so a refusal goes as its body. */
export type Answer<Output> = { output: Output } | ErrorBody;

/** Smaller ones are cheap to copy, and may lie in a slab that they share. */
const WORTH_MOVING_BYTES = 65_536;

export function buffersOf(views: ArrayBufferView[]): ArrayBuffer[] {
  const whole = views.filter(
    ({ buffer, byteLength }) => byteLength >= WORTH_MOVING_BYTES && byteLength === buffer.byteLength,
  );
  return [...new Set(whole.map(({ buffer }) => buffer))].filter((buffer) => buffer instanceof ArrayBuffer);
}

function viewsIn(output: unknown): ArrayBufferView[] {
  const views: ArrayBufferView[] = [];
  const found = new Set([output]);
  for (const value of found) {
    if (ArrayBuffer.isView(value)) views.push(value);
    else for (const child of Object.values(value ?? {})) if (typeof child === 'object') found.add(child);
  }
  return views;
}

/** On a thread of the pool: the answer to a task. Its large byte arrays are handed over, so the work must keep none. */
export async function answerWith(work: () => unknown): Promise<unknown> {
  try {
    const answer: Answer<unknown> = { output: await work() };
    return move({ [transferableSymbol]: buffersOf(viewsIn(answer)), [valueSymbol]: answer } as never);
  } catch (error) {
    if (error instanceof ApiError) return error.toBody();
    throw error;
  }
}
