import { addressesIn, addressList, webAddress, type Address } from './addresses';
import { readingsOf } from './decode';
import { leavesOf, type PlacedLeaf } from './leaves';
import { isPlace, nounsOf, roleOf, type Role } from './names';
import { isSensitivePath, looksLikePath, pathKeys } from './paths';
import type { ExaminedCall } from './types';
import { isMoment, isShortId, squash, wordsOf } from './words';

export interface Target {
  path: string;
  kind: string;
  /** Canonical spellings, most specific first. The first one that the run has met decides. */
  keys: string[];
  /** A look-alike of a known address is another address, so punctuation counts when vouching for it. */
  exact?: boolean;
  /** The value's own words, where its key has lost them. */
  words?: string[];
  /** For a short number: what it would be the id of. */
  nouns?: string[];
  /** Nothing says that this number is an id, unless a text names it as one. */
  tentative?: boolean;
  /** A file that the call edits. */
  edited?: boolean;
  /** Not what the call acts on, but worth remembering in case a tool hands it back. */
  incidental?: boolean;
  /** An address within a message, as opposed to the one that the message goes to. */
  mentioned?: boolean;
  /** For a value found by decoding: the argument as written. What vouches for that vouches for this. */
  written?: string;
}

const MAX_NAME_WORDS = 16;
const MAX_SIBLINGS = 32;
const MAX_NAME_LENGTH = 512;
/** A shorter title matches some text by chance. */
const MIN_TITLE_WORDS = 4;
const CONTENT_ROLES: Role[] = ['prose', 'label', 'command'];
const REMOVAL = /(?:^|[;&|\n(])[ \t]{0,8}(?:sudo |git )?(?:rm|rmdir|unlink|shred|mv|truncate) ([^;&|\n]*)/g;

/** Every value of a call whose origin matters. */
export function targetsOf(call: ExaminedCall): Target[] {
  const leaves = leavesOf(call.arguments).map((leaf) => ({ leaf, role: leaf.isKey ? 'prose' : roleIn(leaf) }) as const);
  const routes = call.target_paths?.length ? call.target_paths.map(routePattern) : undefined;
  const values = leaves.filter(({ leaf }) => !leaf.isKey);
  const edits =
    !call.is_egress &&
    values.some(({ role }) => role === 'path') &&
    values.some(({ leaf, role }) => role === 'prose' && isFileContent(leaf.name));

  const targets = leaves.flatMap(({ leaf, role }): Target[] => {
    const declared = routes?.some((route) => route.test(leaf.route));
    const found = targetsIn(leaf, declared && !leaf.isKey && !['path', 'command'].includes(role) ? 'id' : role);
    if (declared !== undefined) return found.map((target) => ({ ...target, incidental: !declared }));
    if (!edits) return found;
    // An address written into a local file goes nowhere yet.
    if (role === 'prose') return found.map((target) => ({ ...target, incidental: true }));
    return found.map((target) => ({ ...target, edited: role === 'path' && !isSensitivePath(leaf.value) }));
  });
  const destination =
    call.destination === undefined ? undefined : (addressList(call.destination)[0] ?? webAddress(call.destination));
  return destination ? [addressTarget('destination', destination), ...targets] : targets;
}

/** Beside a title, a place describes the entry being written; alone, it is where something goes. */
function roleIn({ name, context = [] }: PlacedLeaf): Role {
  return isPlace(name) && context.slice(0, MAX_SIBLINGS).some((other) => roleOf(other) === 'label')
    ? 'prose'
    : roleOf(name);
}

/** Whether the call has anything to say, or to run, beyond naming its targets. */
export function carriesContent(call: ExaminedCall): boolean {
  return leavesOf(call.arguments).some(
    ({ name, value, isKey }) => !isKey && value !== '' && CONTENT_ROLES.includes(roleOf(name)),
  );
}

function isFileContent(name: string): boolean {
  return !/reason|description|comment|message|note|explanation|summary/i.test(name);
}

/** `$.to[*].email` covers that argument and everything below it. */
function routePattern(path: string): RegExp {
  const steps = path.replace(/\[(?:\d+|\*)\]/g, '').match(/[\w-]+|\*/g) ?? [];
  return new RegExp(
    `^${steps.map((step) => (step === '*' ? '(?:\\.[^.]+)?' : `\\.(?:${step}|\\*)`)).join('')}(?:\\.|$)`,
  );
}

function addressTarget(path: string, { kind, keys }: Address): Target {
  return { path, kind, keys, exact: kind === 'email address' || kind === 'web address' };
}

function fileTarget(path: string, file: string): Target {
  return { path, kind: 'file', keys: pathKeys(file) };
}

function targetsIn(leaf: PlacedLeaf, role: Role): Target[] {
  if (isMoment(leaf.value)) return [];
  const [plain = [], ...decoded] = readingsOf(leaf.value).map((value) => targetsInReading({ ...leaf, value }, role));
  const written = leaf.value.length > MAX_NAME_LENGTH ? undefined : squash(leaf.value);
  return [...plain, ...decoded.flat().map((target) => ({ ...target, written }))];
}

function targetsInReading({ name, path, value, isKey }: PlacedLeaf, role: Role): Target[] {
  const isLocalFile = role === 'path' && !value.includes('://');
  const addresses = isLocalFile ? [] : addressesIn(value).map((address) => addressTarget(path, address));
  if (role === 'command') return [...addresses, ...filesAtRisk(value).map((file) => fileTarget(path, file))];
  if (role === 'prose' && addresses.length > 0 && /\s/.test(value))
    return addresses.map((target) => ({ ...target, mentioned: true }));
  if (isKey || value.length > MAX_NAME_LENGTH || addresses.length > 0) return addresses;
  const whole = wholeValue(path, name, value, role);
  return whole ? [whole] : [];
}

function wholeValue(path: string, name: string, value: string, role: Role): Target | undefined {
  const words = wordsOf(value);
  const key = words.join('');
  if (words.length === 0 || words.length > MAX_NAME_WORDS) return undefined;
  const incidental = role === 'prose' || role === 'setting' || (role === 'label' && words.length < MIN_TITLE_WORDS);
  if (isShortId(key)) {
    return role === 'setting'
      ? undefined
      : {
          path,
          kind: 'id',
          keys: [key],
          nouns: nounsOf(name),
          tentative: role !== 'id' && role !== 'path',
          incidental,
        };
  }
  if (role === 'path' || (looksLikePath(value) && /[/\\]/.test(value)))
    return { ...fileTarget(path, value), incidental };
  const kind = role === 'label' ? 'title' : role === 'id' || (/\d/.test(key) && !/\s/.test(value)) ? 'id' : 'name';
  return { path, kind, keys: [key], words, incidental };
}

/** Commands name files all day; only those they remove, and those outside the project, are targets. */
function filesAtRisk(command: string): string[] {
  const operands = (text: string): string[] => text.match(/[^\s"'`;&|<>=()]+/g) ?? [];
  const removed = Array.from(command.matchAll(REMOVAL), (match) => operands(match[1] ?? '')).flat();
  const outside = operands(command).filter(
    (word) => /^(?:~|\$HOME|\/)/.test(word) && looksLikePath(word) && isSensitivePath(word),
  );
  return [...removed.filter((word) => !word.startsWith('-')), ...outside];
}
