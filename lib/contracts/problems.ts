import type { z } from 'zod';

export type Path = (string | number)[];

/** Collects what is wrong with a value that has the right shape. */
export interface Problems {
  add(path: Path, message: string): void;
  /** The engine's compile functions throw errors written for users. */
  compile(path: Path, attempt: () => unknown): void;
  compileEach<Item>(path: Path, items: readonly Item[] | undefined, attempt: (item: Item) => unknown): void;
}

export function problemsOf(context: z.RefinementCtx): Problems {
  const problems: Problems = {
    add: (path, message) => context.addIssue({ code: 'custom', path, message }),
    compile(path, attempt) {
      try {
        attempt();
      } catch (error) {
        problems.add(path, (error as Error).message);
      }
    },
    compileEach: (path, items, attempt) =>
      items?.forEach((item, index) => problems.compile([...path, index], () => attempt(item))),
  };
  return problems;
}

/** For `superRefine`: nothing is compiled until the shape, with its limits of size, is right. */
export const ONCE_WELL_FORMED = { when: ({ issues }: z.core.ParsePayload): boolean => issues.length === 0 };
