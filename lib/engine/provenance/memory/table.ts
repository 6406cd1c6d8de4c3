// A set of prints as a few sorted arrays: it needs no index, and adding to it leaves the large ones alone.
import type { Prints, Segment, Table } from './types';

/** Segments are merged with one of their own class of size. Longer ones are never copied. */
const SIZE_CLASSES = [512, 2048, 8192, 32_768];
/** A guess that is n places off is followed by one that is about the root of n off. */
const GUESSES = 3;

export const emptyTable = (): Table => ({ size: 0, segments: [] });

/** The first place between two at which a print is not smaller. */
function bisect(prints: Prints, print: number, from: number, to: number): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if ((prints[middle] as number) < print) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** The same among all of them. Prints lie evenly, so a print's value says roughly where to look. */
function seek(prints: Prints, print: number): number {
  const last = prints.length - 1;
  const density = last / ((prints[last] as number) + 1);
  let at = 0;
  for (let guess = 0; guess < GUESSES; guess++)
    at = Math.max(0, Math.min(last, at + 0.5 + (print - (prints[at] as number)) * density)) | 0;
  let from = at;
  let to = at;
  for (let reach = 1; from > 0 && (prints[from] as number) > print; reach *= 2) from = Math.max(0, from - reach);
  for (let reach = 1; to < last && (prints[to] as number) < print; reach *= 2) to = Math.min(last, to + reach);
  return bisect(prints, print, from, to + 1);
}

const positionAt = ({ positions }: Segment, at: number): number =>
  typeof positions === 'number' ? positions : (positions[at] as number);

/** The position that a print was added under. */
export function find({ segments }: Table, print: number): number | undefined {
  for (const segment of segments) {
    const { prints } = segment;
    const at = seek(prints, print);
    if (at < prints.length && prints[at] === print) return positionAt(segment, at);
  }
  return undefined;
}

/** Notes the places in `offered` of the prints that are `known`. It walks the shorter, and leaps through the longer. */
function noteRepeats(offered: Prints, known: Prints, isRepeat: Uint8Array): number {
  const [short, long] = offered.length <= known.length ? [offered, known] : [known, offered];
  const leap = Math.floor(long.length / short.length);
  let repeats = 0;
  for (let walked = 0, at = 0; walked < short.length; walked++) {
    const print = short[walked] as number;
    while (at + leap <= long.length && (long[at + leap - 1] as number) < print) at += leap;
    at = bisect(long, print, at, Math.min(at + leap - 1, long.length));
    if (at === long.length || long[at] !== print) continue;
    const place = short === offered ? walked : at;
    if (isRepeat[place] === 0) repeats++;
    isRepeat[place] = 1;
  }
  return repeats;
}

/** Those of the prints that the table lacks. */
export function unseen({ segments }: Pick<Table, 'segments'>, prints: Prints): Prints {
  if (segments.length === 0 || prints.length === 0) return prints;
  const isRepeat = new Uint8Array(prints.length);
  const repeats = segments.reduce((sum, segment) => sum + noteRepeats(prints, segment.prints, isRepeat), 0);
  if (repeats === 0) return prints;
  const fresh = new Float64Array(prints.length - repeats);
  for (let at = 0, count = 0; count < fresh.length; at++) if (isRepeat[at] === 0) fresh[count++] = prints[at] as number;
  return fresh;
}

function merge(a: Segment, b: Segment): Segment {
  const prints = new Float64Array(a.prints.length + b.prints.length);
  const positions = a.positions === b.positions ? a.positions : new Uint16Array(prints.length);
  for (let at = 0, inA = 0, inB = 0; at < prints.length; at++) {
    const takesA =
      inB === b.prints.length || (inA < a.prints.length && (a.prints[inA] as number) < (b.prints[inB] as number));
    const from = takesA ? a : b;
    const place = takesA ? inA++ : inB++;
    prints[at] = from.prints[place] as number;
    if (typeof positions !== 'number') positions[at] = positionAt(from, place);
  }
  return { prints, positions };
}

export function union(a: Prints, b: Prints): Prints {
  const first = { prints: a, positions: 0 };
  return merge(first, { prints: a.length > 0 ? unseen({ segments: [first] }, b) : b, positions: 0 }).prints;
}

const classOf = ({ prints }: Segment): number => SIZE_CLASSES.findIndex((most) => prints.length <= most);

/** Takes prints that the table lacks, at least one. It may keep the array, and never changes it. */
export function insert(table: Table, prints: Prints, position: number): void {
  const { segments } = table;
  let added: Segment = { prints, positions: position };
  for (let size = classOf(added); size >= 0; size = classOf(added)) {
    const peer = segments.findIndex((segment) => classOf(segment) === size);
    if (peer < 0) break;
    added = merge(segments.splice(peer, 1)[0] as Segment, added);
  }
  segments.push(added);
  table.size += prints.length;
}
