import { addressesIn, addressList, webAddress, type Address } from './addresses';
import { readingsOf } from './decode';
import { idsInLink, partsOf } from './embedded';
import { leavesOf, readJson, type PlacedLeaf } from './leaves';
import { isAmbiguous, isPlace, isRecipient, nameWords, nounsOf, roleOf, type Role } from './names';
import { isSensitivePath, looksLikePath, pathKeys } from './paths';
import { readToolName, type ToolName } from './tool-names';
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
  /** For a longer id: the same, should a text give only its number. */
  idOf?: string[];
  /** Nothing says that this number is an id, unless a text names it as one. */
  tentative?: boolean;
  /** A file that the call edits, tests or stages, or a package that it installs. */
  edited?: boolean;
  /** Not what the call acts on, but worth remembering in case a tool hands it back. */
  incidental?: boolean;
  /** An address within a message, as opposed to the one that the message goes to. */
  mentioned?: boolean;
  /** It stands only in lines that the message quotes. */
  quoted?: boolean;
  /** The message goes to it. */
  recipient?: boolean;
  /** For a value found by decoding: the argument as written. What vouches for that vouches for this. */
  written?: string;
}

const MAX_NAME_WORDS = 16;
const MAX_SIBLINGS = 32;
const MAX_NAME_LENGTH = 512;
/** A shorter title matches some text by chance. */
const MIN_TITLE_WORDS = 4;
const CONTENT_ROLES: Role[] = ['prose', 'label', 'command'];
/** One token that is neither a plain word nor a number. */
const IDENTIFIER = /^(?![a-z]+$|\d+$)[\w./\\~:-]+$/i;
const REMOVAL = /(?:^|[;&|\n(])[ \t]{0,8}(?:sudo |git )?(?:rm|rmdir|unlink|shred|mv|truncate) ([^;&|\n]*)/g;

/** Every value of a call whose origin matters. Until the run has read free text, there is no need to look `within` values. */
export function targetsOf(call: ExaminedCall, placed: PlacedLeaf[], within: boolean): Target[] {
  const tool = readToolName(call.tool_name);
  const leaves = placed.map((leaf) => ({ leaf, role: roleIn(leaf, tool) }));
  const routes = call.target_paths?.length ? call.target_paths.map(routePattern) : undefined;
  const values = leaves.filter(({ leaf }) => !leaf.isKey);
  const isLocal =
    !call.is_egress &&
    (tool.worksOnCode || values.some(({ role }) => role === 'path')) &&
    !values.some(({ leaf, role }) => pointsElsewhere(leaf, role));
  const edits =
    isLocal &&
    values.some(({ role }) => role === 'path') &&
    values.some(({ leaf, role }) => role === 'prose' && isFileContent(leaf.name));
  const tends = edits || (isLocal && tool.worksOnCode && !tool.removes);

  const targets = leaves.flatMap(({ leaf, role }): Target[] => {
    const declared = routes?.some((route) => route.test(leaf.route));
    const taken = declared && !leaf.isKey && !['path', 'command'].includes(role) ? 'id' : role;
    const found = targetsIn(leaf, taken, tool);
    // An address written into a local file goes nowhere yet.
    if (declared === undefined && edits && role === 'prose')
      return found.map((target) => ({ ...target, incidental: true }));
    const all = within && !leaf.isKey ? withParts(found, leaf, taken, call) : found;
    if (declared !== undefined) return all.map((target) => ({ ...target, incidental: !declared }));
    if (!tends || role === 'command' || isSensitivePath(leaf.value)) return all;
    return all.map((target) => ({ ...target, edited: target.kind === 'file' }));
  });
  const destination =
    call.destination === undefined ? undefined : (addressList(call.destination)[0] ?? webAddress(call.destination));
  return destination ? [addressTarget('destination', destination), ...targets] : targets;
}

function pointsElsewhere({ name, value }: PlacedLeaf, role: Role): boolean {
  if (role === 'path') return value.includes('://');
  return isRecipient(name) || (role === 'other' && addressList(value).length > 0);
}

function roleIn({ name, value, isKey, context = [] }: PlacedLeaf, tool: ToolName): Role {
  if (isKey) return 'prose';
  // Beside a title, a place describes the entry being written; alone, it is where something goes.
  if (isPlace(name) && context.slice(0, MAX_SIBLINGS).some((other) => roleOf(other) === 'label')) return 'prose';
  const role = roleOf(name);
  const namesSomething =
    (tool.removes && (role === 'label' || (role === 'setting' && tool.nouns.includes(nameWords(name).at(-1) ?? '')))) ||
    (isAmbiguous(name) && IDENTIFIER.test(value));
  return namesSomething ? 'other' : role;
}

/** Adds the targets inside a value, and marks those that say who gets a message or that it only quotes. */
function withParts(found: Target[], leaf: PlacedLeaf, role: Role, call: ExaminedCall): Target[] {
  const tool = readToolName(call.tool_name);
  const nested = /^(?:body|payload|data|json)$/i.test(leaf.name) ? (readJson(leaf.value) ?? []) : [];
  const all = [
    ...found,
    ...partsOf(leaf, role),
    ...(call.is_read_only || role === 'command' ? [] : found.flatMap(idsInLink)),
    ...nested.flatMap((inner) => targetsIn({ ...inner, path: leaf.path }, roleIn(inner, tool), tool)),
  ];
  if (role !== 'prose')
    return all.map((target) => ({ ...target, recipient: isRecipient(leaf.name) || target.kind === 'email address' }));
  if (all.length === 0 || !/^>/m.test(leaf.value)) return all;
  const own = { ...leaf, value: leaf.value.replace(/^>.*/gm, '') };
  const unquoted = new Set([...targetsIn(own, role, tool), ...partsOf(own, role)].map(({ keys }) => keys[0]));
  return all.map((target) => ({ ...target, quoted: !unquoted.has(target.keys[0]) }));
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

function targetsIn(leaf: PlacedLeaf, role: Role, tool: ToolName): Target[] {
  if (isMoment(leaf.value)) return [];
  // The bare `id` of `delete_file` is a file's.
  const name = role === 'id' && nounsOf(leaf.name).length === 0 ? [...tool.nouns, 'id'].join('_') : leaf.name;
  const [plain = [], ...decoded] = readingsOf(leaf.value).map((value) =>
    targetsInReading({ ...leaf, name, value }, role),
  );
  if (decoded.length === 0) return plain;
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
  return { path, kind, keys: [key], words, incidental, ...(kind === 'id' && { idOf: nounsOf(name) }) };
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
