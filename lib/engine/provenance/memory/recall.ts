import type { Origin } from '../../model/planted';
import { firstPrintOf } from './first-format';
import { mark } from './marks';
import { printOf, secretOf } from './prints';
import { emptyTable, find } from './table';
import type { Fingerprint, RunMemory, Table, TableName } from './types';
import { pairKey } from '../text/words';

/** Respacing is tried for values up to this long, and for this many fingerprints a call. */
const MAX_RESPACED_LENGTH = 96;
const MIN_RESPACED_LENGTH = 4;
const RESPACING_BUDGET = 40_000;

const NOTHING = emptyTable();

const asItIs = (word: string): string => word;

/** Looks values up in a run's memory, for the length of one call. */
export class Recall {
  /** The run as one key, with its rotations, sees it: everybody's free text, and its own words and fields. */
  private readonly tables: Record<TableName, Table>;
  private readonly secret: DataView;
  /** A key is mostly looked up in one table after another. */
  private latest: { key?: string; print: number } = { print: 0 };
  private budget = RESPACING_BUDGET;

  constructor(
    private readonly memory: RunMemory,
    private readonly keyId: string,
    private readonly fingerprint: Fingerprint,
  ) {
    const { said = NOTHING, fields = NOTHING } = memory.vouchers[keyId] ?? {};
    this.tables = { said, fields, echoed: memory.echoed, text: memory.text };
    this.secret = secretOf(fingerprint);
  }

  get hasText(): boolean {
    return this.tables.text.size > 0 || this.isPartial;
  }

  /** The run has read more than it remembers, so a value that is not found may still be planted. */
  get isPartial(): boolean {
    return this.memory.overflowed;
  }

  has(table: TableName, key: string): boolean {
    return this.find(this.tables[table], key) !== undefined;
  }

  /** Whether the user used one of these words, in any inflection. */
  userSaid(words: readonly string[]): boolean {
    return words.some((word) => this.has('said', mark.stem(word)));
  }

  originAt(position: number): Origin | undefined {
    return this.memory.origins[position];
  }

  userChose(origin: Origin | undefined): boolean {
    return origin !== undefined && this.memory.vouchers[this.keyId]?.chosen.includes(origin.seq) === true;
  }

  /** The position of the result that completed these words or pairs. */
  positionOf(keys: string[]): number {
    return keys.reduce((latest, key) => Math.max(latest, this.find(this.tables.text, key) ?? 0), 0);
  }

  /** The word or the pairs that show these words were met in this order, each as `spell` writes it. */
  chain(table: TableName, words: string[], spell = asItIs): string[] | undefined {
    if (words.length === 0) return undefined;
    let previous = spell(words[0] as string);
    if (words.length === 1) return this.has(table, previous) ? [previous] : undefined;
    const links: string[] = [];
    for (let at = 1; at < words.length; at++) {
      const word = spell(words[at] as string);
      const link = pairKey(previous, word);
      if (!this.has(table, link)) return undefined;
      links.push(link);
      previous = word;
    }
    return links;
  }

  /** Like `chain`, but one word may differ, as "Rd" and "Road" do in an address. */
  nearChain(table: TableName, words: string[]): string[] | undefined {
    for (let at = 1; at < words.length - 1; at++) {
      const [before, after] = [this.chain(table, words.slice(0, at)), this.chain(table, words.slice(at + 1))];
      if (before && after) return [...before, ...after];
    }
    return undefined;
  }

  /** Like `chain`, but cuts the letters into words anew, so that "GB12 3456" is found for "gb123456". */
  respacedChain(table: TableName, words: string[]): string[] | undefined {
    const letters = words.join('');
    const direct = this.chain(table, words) ?? (words.length === 1 ? undefined : this.chain(table, [letters]));
    if (
      direct ||
      this.budget <= 0 ||
      this.tables[table].size === 0 ||
      // Until the run has read free text, nothing can have been planted in any spelling.
      !this.hasText ||
      letters.length > MAX_RESPACED_LENGTH ||
      letters.length < MIN_RESPACED_LENGTH
    )
      return direct;
    const tried = new Set<string>();
    const extend = (previous: string | undefined, from: number): string[] | undefined => {
      if (from === letters.length) return [];
      const state = `${from} ${previous}`;
      if (tried.has(state)) return undefined;
      tried.add(state);
      for (let to = letters.length; to > from && this.budget-- > 0; to--) {
        const word = letters.slice(from, to);
        const link = previous === undefined ? word : pairKey(previous, word);
        const rest = this.has(table, link) ? extend(word, to) : undefined;
        if (rest) return [link, ...rest];
      }
      return undefined;
    };
    return extend(undefined, 0);
  }

  private find(table: Table, key: string): number | undefined {
    if (table.size === 0) return undefined;
    const earlier = this.memory.has_first_format && find(table, firstPrintOf(key, this.fingerprint));
    if (key !== this.latest.key) this.latest = { key, print: printOf(key, this.secret) };
    return earlier ?? find(table, this.latest.print);
  }
}
