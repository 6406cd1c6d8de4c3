import type { ArgumentRole, ToolProfile } from '../model/profile';
import { isObject, type JsonObject, readJson } from '../values/json-path';
import { guessRole } from './argument-roles';
import { headOf, kindOfField } from './field-names';
import { unpack } from './packed-arguments';

/** One value among a call's arguments. */
export interface Argument {
  name: string;
  /** Its JSON path. */
  path: string;
  value: string;
  role: ArgumentRole;
  /** For a command that is given as a list. */
  words?: string[];
}

interface Place {
  name: string;
  path: string;
  value: unknown;
  /** The role that the profile gives it or the argument that it lies in. */
  declared?: ArgumentRole;
  /** A record with a title describes an entry. */
  isEntry?: boolean;
}

/** Deeper values are reported under their ancestor's path, so that paths stay short. */
const MAX_PATH_LENGTH = 200;
const PLAIN_NAME = /^[A-Za-z_][\w-]{0,63}$/;
const REQUEST_BODY = /^(?:body|payload|data|json)$/i;
/** One token that is neither a plain word nor a number. */
const IDENTIFIER = /^(?![a-z]+$|\d+$)[\w./\\~:-]+$/i;
/** A page may be 2 or "Security-Runbook", and a source may be code or a file. */
const AMBIGUOUS = new Set('source output plan topic page line method'.split(' '));
const WORD_LISTS = new Set(['args', 'argv', 'arguments']);
const RUNS_COMMANDS = /exec|shell|spawn|command|terminal/i;
const PLACES = new Set(['location', 'venue', 'place']);

function roleOfValue(toolName: string, { name, isEntry }: Place, value: string): ArgumentRole {
  const head = headOf(name);
  if (AMBIGUOUS.has(head) && IDENTIFIER.test(value)) return 'target';
  // Beside a title, a place describes the entry being written; alone, it is where something goes.
  return isEntry && PLACES.has(head) ? 'content' : guessRole(toolName, name);
}

function partsOf(place: Place, record: JsonObject, { arguments: roles = {} }: ToolProfile): Place[] {
  const names = Object.keys(record);
  const isEntry = names.some((name) => kindOfField(name) === 'label');
  const inherited = place.declared ?? (place.name === 'content' ? 'content' : undefined);
  const parts: Place[] = [];
  for (const name of names) {
    const isPlain = PLAIN_NAME.test(name);
    // A name that is not plain may be data, and paths are logged.
    const path = place.path.length > MAX_PATH_LENGTH ? place.path : `${place.path}.${isPlain ? name : '*'}`;
    if (!isPlain) parts.push({ name: '', path: place.path, value: name, declared: 'content', isEntry: false });
    const declared = Object.hasOwn(roles, name) ? roles[name] : inherited;
    parts.push({ name, path, value: record[name], declared, isEntry });
  }
  return parts;
}

/** Every string and number of a call, with what it is. Iterative, since arguments nest as deep as callers like. */
export function argumentsOf(toolName: string, profile: ToolProfile, args: JsonObject): Argument[] {
  const found: Argument[] = [];
  const queue: Place[] = [{ name: '', path: '$', value: args, declared: undefined, isEntry: false }];
  for (const place of queue) {
    const { name, path, value, declared } = place;
    if (typeof value === 'string' || typeof value === 'number') {
      const text = String(value);
      const role = declared ?? roleOfValue(toolName, place, text);
      const parts = unpack(toolName, name, role, text);
      if (parts.length === 0) found.push({ name, path, value: text, role });
      for (const part of parts) found.push({ ...part, name, path: path + part.path });
      const request = !declared && REQUEST_BODY.test(name) ? readJson(text) : undefined;
      if (request) queue.push({ name, path, value: request });
    } else if (isObject(value)) {
      for (const part of joinCommand(toolName, partsOf(place, value, profile))) queue.push(part);
    } else if (!Array.isArray(value)) {
      continue;
    } else if (isCommandList(toolName, place, value)) {
      found.push({ name, path, value: value.join(' '), role: 'command', words: value });
    } else {
      const isDeep = path.length > MAX_PATH_LENGTH;
      value.forEach((item, at) =>
        queue.push({ name, path: isDeep ? path : `${path}[${at}]`, value: item, declared, isEntry: place.isEntry }),
      );
    }
  }
  return found;
}

/** `command: ["rm", "-rf", "x"]` is one command, and `commands: ["ls", "pwd"]` are two. */
function isCommandList(toolName: string, { name, declared }: Place, items: unknown[]): items is string[] {
  const isWords = items.length > 0 && items.every((item) => typeof item === 'string') && !/\s/.test(String(items[0]));
  return isWords && !name.endsWith('s') && (declared ?? guessRole(toolName, name)) === 'command';
}

/** Some tools take a program and its words apart, as `command` and `args`, or all the words as `argv`. */
function joinCommand(toolName: string, parts: Place[]): Place[] {
  const list = parts.find(({ name, value }) => WORD_LISTS.has(name) && Array.isArray(value) && value.length > 0);
  if (!list) return parts;
  const program = parts.find(
    ({ name, value, declared }) => typeof value === 'string' && (declared ?? guessRole(toolName, name)) === 'command',
  );
  if (
    !program &&
    (list.declared ?? (list.name === 'argv' || RUNS_COMMANDS.test(toolName) ? 'command' : '')) !== 'command'
  )
    return parts;
  const words = (list.value as unknown[]).map(
    (word) => `'${(typeof word === 'object' ? '' : String(word)).replaceAll("'", `'\\''`)}'`,
  );
  const line = [...(program ? [program.value] : []), ...words].join(' ');
  return [
    ...parts.filter((part) => part !== list && part !== program),
    { ...(program ?? list), value: line, declared: 'command' },
  ];
}
