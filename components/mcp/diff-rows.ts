import { type Change, diffArrays, diffWordsWithSpace } from 'diff';

export interface Part {
  text: string;
  isChanged: boolean;
}

/** A side is absent where only the other has a line. */
export interface DiffRow {
  isChanged: boolean;
  before?: Part[];
  after?: Part[];
}

// The texts come from a server, which could choose them to be slow to compare.
const PATIENCE = { maxEditLength: 500 };

const whole = (text: string | undefined, isChanged: boolean): Part[] | undefined =>
  text === undefined ? undefined : [{ text, isChanged }];

function changedRow(before: string | undefined, after: string | undefined): DiffRow {
  const words = before !== undefined && after !== undefined ? diffWordsWithSpace(before, after, PATIENCE) : undefined;
  if (!words) return { isChanged: true, before: whole(before, true), after: whole(after, true) };
  const side = (other: 'added' | 'removed'): Part[] =>
    words
      .filter((word: Change) => !word[other])
      .map(({ value, added, removed }) => ({ text: value, isChanged: added || removed }));
  return { isChanged: true, before: side('added'), after: side('removed') };
}

function pairUp(removed: string[], added: string[]): DiffRow[] {
  return Array.from({ length: Math.max(removed.length, added.length) }, (_, index) =>
    changedRow(removed[index], added[index]),
  );
}

export function diffRows(before: string, after: string): DiffRow[] {
  const [left, right] = [before.trimEnd().split('\n'), after.trimEnd().split('\n')];
  const blocks = diffArrays(left, right, PATIENCE);
  if (!blocks) return pairUp(left, right);
  return blocks.flatMap(({ value, added, removed }, index) => {
    if (removed) return blocks[index + 1]?.added ? [] : pairUp(value, []);
    const previous = blocks[index - 1];
    if (added) return pairUp(previous?.removed ? previous.value : [], value);
    return value.map((line) => ({ isChanged: false, before: whole(line, false), after: whole(line, false) }));
  });
}
