let waiting: (() => void)[] = [];

function goOn(): void {
  const all = waiting;
  waiting = [];
  for (const next of all) next();
}

/**
 * Goes on once every request that has arrived has been read. Taking each step for all of them in a row keeps its code in
 * the processor's caches, which a system call between two requests would empty.
 */
export function together(next: () => void): void {
  if (waiting.push(next) === 1) setImmediate(goOn);
}
