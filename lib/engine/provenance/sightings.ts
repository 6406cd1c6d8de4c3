import { addressesIn, addressList } from './addresses';
import { readingsOf } from './decode';
import { deedKeys, stemKeys } from './deeds';
import { delegationKeys } from './delegation';
import { MAX_TEXT_PRINTS, MAX_VOUCHING_PRINTS } from './memory';
import { nounsOf, roleOf } from './names';
import { looksLikePath, pathKeys, workingKeysIn } from './paths';
import { packPrints } from './prints';
import { readStructure } from './structure';
import { readToolName } from './tool-names';
import type { Fingerprint, Leaf, Sightings } from './types';
import { addWording, bareNumber, isMoment, isSentence, isShortId, nounKey, squash, wordsOf } from './words';

/** A longer value is a sentence, wherever it is stored. */
const MAX_FIELD_WORDS = 16;
const MAX_FIELD_LENGTH = 2048;
/** Up to here a field is a name, whose parts ("Ann" of "Ann Lee") are the tool's as well. */
const MAX_NAME_WORDS = 3;
const MAX_CONTEXT_NAMES = 24;
const OUTPUT_STREAM = /^(?:stdout|stderr|output)$/;
const MAX_CONFIRMATION_LENGTH = 120;

export interface ResultOptions {
  error?: string;
  trusted: boolean;
  /** Tells whose ids the result lists: those of `list_files` are files'. */
  tool_name?: string;
}

export function readMessage(content: string, fingerprint: Fingerprint): Sightings {
  const said = new Set<string>();
  addTrustedText(said, content);
  addAll(said, stemKeys(content));
  return { said: packPrints(said, fingerprint) };
}

export function readResult(output: unknown, options: ResultOptions, fingerprint: Fingerprint): Sightings {
  const fields = new Set<string>();
  const passages = new Set(options.error ? [options.error] : []);
  const authored: Leaf[] = [];
  const toolName = options.tool_name ?? '';
  const tool = readToolName(toolName);
  const printed = tool.worksOnCode ? [...passages] : [];
  for (const reading of readStructure(output, tool)) {
    for (const passage of reading.prose) passages.add(passage);
    if (reading.printed) printed.push(reading.printed);
    for (const leaf of reading.fields) {
      if (addField(fields, leaf, toolName)) continue;
      passages.add(leaf.value);
      if (leaf.author !== undefined) authored.push(leaf);
      if (tool.worksOnCode && OUTPUT_STREAM.test(leaf.name)) printed.push(leaf.value);
    }
  }
  addAll(fields, workingKeysIn(printed.join('\n'), tool.worksOnCode));
  if (tool.verb === 'create' && passages.size === 1 && !options.error) addAll(fields, [...passages].flatMap(newIdsIn));
  const text = new Set<string>();
  for (const passage of passages) {
    if (options.trusted) addTrustedText(fields, passage);
    else for (const reading of readingsOf(passage)) addWording(text, reading, MAX_TEXT_PRINTS);
  }
  const overflowed = text.size > MAX_TEXT_PRINTS;
  if (!options.trusted && !overflowed)
    for (const key of [...delegationKeys([...passages], authored), ...deedKeys(passages)]) text.add(key);
  return {
    ...(fields.size > 0 && { fields: packPrints(fields, fingerprint) }),
    ...(text.size > 0 && { text: packPrints(text, fingerprint) }),
    ...(overflowed && { overflowed }),
  };
}

/** "Created ticket TCK-4821" is the tool's own word for what it has just made. */
function newIdsIn(confirmation: string): string[] {
  if (confirmation.length > MAX_CONFIRMATION_LENGTH) return [];
  const ids = confirmation.split(/\s/).filter((token) => /\d/.test(token) && addressesIn(token).length === 0);
  const nouns = wordsOf(confirmation);
  return ids.map(squash).flatMap((id) => (isShortId(id) ? [id, ...nouns.map((noun) => nounKey(noun, id))] : id));
}

function addAll(keys: Set<string>, more: string[]): void {
  for (const key of more) if (keys.size < MAX_VOUCHING_PRINTS) keys.add(key);
}

function addTrustedText(keys: Set<string>, text: string): void {
  for (const reading of readingsOf(text)) {
    for (const address of addressesIn(reading)) addAll(keys, address.keys);
    for (const token of new Set(reading.match(/[^\s"'`,;:()<>]+/g))) {
      const path = token.replace(/[.!?]$/, '');
      if (looksLikePath(path)) addAll(keys, pathKeys(path));
    }
    addWording(keys, reading, MAX_VOUCHING_PRINTS);
  }
}

/** Vouches for a field's whole value. Returns false if the value can carry a sentence, and so is free text too. */
function addField(keys: Set<string>, { name, value, context = [], fragment }: Leaf, toolName: string): boolean {
  const role = roleOf(name);
  if (
    role === 'prose' ||
    fragment ||
    value.length > MAX_FIELD_LENGTH ||
    value.trim().includes('\n') ||
    keys.size >= MAX_VOUCHING_PRINTS
  )
    return false;
  if (isMoment(value)) return true;
  const addresses = role === 'label' ? [] : addressList(value);
  for (const address of addresses) addAll(keys, address.keys);
  const words = wordsOf(value);
  const whole = words.join('');
  if (words.length > MAX_FIELD_WORDS) return false;
  const id = bareNumber(whole) ?? whole;
  if (isShortId(id)) {
    // A size or a price of 13 says nothing about the thing whose id is 13.
    if (role === 'setting') return true;
    const names = role === 'id' || name === '' ? [name, toolName, ...context.slice(0, MAX_CONTEXT_NAMES)] : [name];
    for (const spelling of new Set([whole, id]))
      addAll(keys, [spelling, ...names.flatMap(nounsOf).map((noun) => nounKey(noun, spelling))]);
    return true;
  }
  const [embedded] = addresses.length === 0 ? addressesIn(value) : [];
  if (embedded) {
    // A title that is nothing but an address was typed by somebody, and must not vouch for that address.
    const isBareAddress = !/\s/.test(value.trim()) || embedded.keys[0] === whole;
    if (role !== 'label' || !isBareAddress) addAll(keys, [whole]);
    return false;
  }
  addAll(keys, looksLikePath(value) || role === 'path' ? [whole, ...pathKeys(value)] : [whole, id]);
  if (words.length > MAX_NAME_WORDS || role === 'label' || isSentence(value)) return false;
  if (addresses.length === 0 && /\s/.test(value))
    addAll(
      keys,
      words.filter((word) => !/\d/.test(word)),
    );
  return readingsOf(value).length === 1;
}
