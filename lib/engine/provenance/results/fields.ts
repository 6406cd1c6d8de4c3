// Turns what is believed into keys that clear a value.
import { type FieldKind, kindOfField, nounsOf } from '../../tools/field-names';
import { MAX_CLEARING_PRINTS } from '../memory/memory';
import type { PrintSet } from '../memory/print-set';
import { addressesIn, addressList } from '../text/addresses';
import { readingsOf } from '../text/decode';
import { distinct, joinAll } from '../text/lists';
import { looksLikePath, pathKeys } from '../text/paths';
import { bareNumber, isMoment, isSentence, isShortId, nounKey, wordsOf } from '../text/words';
import type { Leaf } from './leaves';
import { addWording } from './wording';

/** A longer value is a sentence, wherever it is stored. */
const MAX_FIELD_WORDS = 16;
const MAX_FIELD_LENGTH = 2048;
/** Up to here a field is a name, whose parts ("Ann" of "Ann Lee") are the tool's as well. */
const MAX_NAME_WORDS = 3;
const MAX_CONTEXT_NAMES = 24;
/** A column with more values than this seldom repeats one. */
const MAX_STATES = 256;

const isFull = (keys: PrintSet): boolean => keys.exceeds(MAX_CLEARING_PRINTS - 1);

export function addAll(keys: PrintSet, more: string[]): void {
  for (const key of more) if (!isFull(keys)) keys.add(key);
}

export function addTrustedText(keys: PrintSet, text: string): void {
  for (const reading of readingsOf(text)) {
    for (const address of addressesIn(reading)) addAll(keys, address.keys);
    for (const token of new Set(reading.match(/[^\s"'`,;:()<>]+/g))) {
      const path = token.replace(/[.!?]$/, '');
      if (looksLikePath(path)) addAll(keys, pathKeys(path));
    }
    addWording(keys, [reading], MAX_CLEARING_PRINTS);
  }
}

/** Gives a function that clears a field's whole value. It returns false if the value can carry a sentence, and so is free text too. */
export function fieldAdder(keys: PrintSet, toolName: string): (leaf: Leaf) => boolean {
  // The records of a list repeat their states, tags and owners.
  const columns = new Map<string, { kind: FieldKind; outcomes: Map<string, boolean> }>();
  return (leaf) => {
    const { name, value, fragment } = leaf;
    let column = columns.get(name);
    if (!column) columns.set(name, (column = { kind: kindOfField(name), outcomes: new Map() }));
    const { kind, outcomes } = column;
    if (kind === 'prose' || fragment || value.length > MAX_FIELD_LENGTH || isFull(keys)) return false;
    if (outcomes.size === MAX_STATES || goesWithContext(kind, name)) return addField(keys, leaf, kind, toolName);
    let outcome = outcomes.get(value);
    if (outcome === undefined) outcomes.set(value, (outcome = addField(keys, leaf, kind, toolName)));
    return outcome;
  };
}

const goesWithContext = (kind: FieldKind, name: string): boolean => kind === 'id' || name === '';

function addField(keys: PrintSet, { name, value, context = [] }: Leaf, kind: FieldKind, toolName: string): boolean {
  if (value.trim().includes('\n')) return false;
  if (isMoment(value)) return true;
  const addresses = kind === 'label' ? [] : addressList(value);
  for (const address of addresses) addAll(keys, address.keys);
  const words = wordsOf(value);
  if (words.length > MAX_FIELD_WORDS) return false;
  const whole = words.join('');
  const id = bareNumber(whole) ?? whole;
  if (isShortId(id)) {
    // A size or a price of 13 says nothing about the thing whose id is 13.
    if (kind === 'setting') return true;
    const names = goesWithContext(kind, name) ? [name, toolName, ...context.slice(0, MAX_CONTEXT_NAMES)] : [name];
    const nouns = joinAll(names.map(nounsOf));
    for (const spelling of distinct([whole, id]))
      addAll(keys, [spelling, ...nouns.map((noun) => nounKey(noun, spelling))]);
    return true;
  }
  const [embedded] = addresses.length === 0 ? addressesIn(value) : [];
  if (embedded) {
    // A title that is nothing but an address was typed by somebody, and must not clear that address.
    const isBareAddress = !/\s/.test(value.trim()) || embedded.keys[0] === whole;
    if (kind !== 'label' || !isBareAddress) addAll(keys, [whole]);
    return false;
  }
  addAll(keys, looksLikePath(value) || kind === 'path' ? [whole, ...pathKeys(value)] : distinct([whole, id]));
  if (words.length > MAX_NAME_WORDS || kind === 'label' || isSentence(value)) return false;
  if (addresses.length === 0 && /\s/.test(value))
    addAll(
      keys,
      words.filter((word) => !/\d/.test(word)),
    );
  return readingsOf(value).length === 1;
}
