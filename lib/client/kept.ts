import { useSyncExternalStore } from 'react';

interface Kept<Value> {
  set: (value: Value | undefined) => void;
  useValue: () => Value | undefined;
}

/** Holds a secret that cannot be fetched again, from page to page and in memory alone. A reload asks before losing it. */
export function createKept<Value>(): Kept<Value> {
  let kept: Value | undefined;
  const listeners = new Set<() => void>();
  const askFirst = (event: BeforeUnloadEvent): void => event.preventDefault();

  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  return {
    set(value) {
      kept = value;
      if (value === undefined) window.removeEventListener('beforeunload', askFirst);
      else window.addEventListener('beforeunload', askFirst);
      for (const listener of listeners) listener();
    },
    useValue: () =>
      useSyncExternalStore(
        subscribe,
        () => kept,
        () => undefined,
      ),
  };
}
