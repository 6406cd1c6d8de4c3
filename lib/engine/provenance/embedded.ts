// Targets that are only a part of an argument.
import type { PlacedLeaf } from './leaves';
import { isRecipient, nameWords, type Role } from './names';
import { looksLikePath } from './paths';
import type { Target } from './targets';
import { squash, wordsOf } from './words';

/** A phone number as it is dialled at home, or an account number without letters. */
const LONG_NUMBER =
  /(?<![\w+./=#-])(?:(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|0\d{2,4}(?: \d{3,6}){1,2}|\d{9,20})(?![\w-])/g;
const MIN_DIGITS = 9;
const INVOCATION =
  /(?:^|[;&|\n(])[ \t]{0,8}((?:[a-z][\w-]{0,30} ){0,3}?)(curl|wget|install|add|delete|destroy) ([^;&|\n<>#]*)/g;
const SQL_REMOVAL = /\b(?:drop (?:table|database|schema)(?: if exists)?|truncate table|delete from) ["`]?([\w.]+)/gi;
const ID_SEGMENT = /^(?=.*\d)[\w-]{5,64}$/;
const MAX_LIST_LENGTH = 4096;

function part(path: string, kind: string, value: string): Target {
  const words = wordsOf(value);
  return { path, kind, keys: [words.join('')], words };
}

export function longNumbersIn(text: string): string[] {
  return [...new Set(text.match(LONG_NUMBER))].filter((number) => squash(number).length >= MIN_DIGITS);
}

export function partsOf({ name, path, value }: PlacedLeaf, role: Role): Target[] {
  const head = nameWords(name).at(-1) ?? '';
  if (role === 'command' || ['sql', 'query', 'statement'].includes(head)) {
    const tables = Array.from(value.matchAll(SQL_REMOVAL), ([, table = '']) => part(path, 'name', table));
    return role === 'command' ? [...tables, ...operandsAtRisk(path, value)] : tables;
  }
  if (role === 'prose')
    return longNumbersIn(value).map((number) => ({ ...part(path, 'number', number), mentioned: true }));
  if (!isRecipient(name) || value.includes('@') || value.length > MAX_LIST_LENGTH || !/[,;]/.test(value)) return [];
  return value
    .split(/[,;]/)
    .filter(squash)
    .map((member) => part(path, 'name', member));
}

/** What a command downloads, installs or deletes. A here-document is a file's text, and is left out. */
function operandsAtRisk(path: string, command: string): Target[] {
  const [script = ''] = command.split('<<', 1);
  return Array.from(script.matchAll(INVOCATION)).flatMap(([, program = '', verb, rest = '']) => {
    const operands = (rest.match(/[^\s"'`()]+/g) ?? []).filter((word) => /^[a-z@]/i.test(word));
    if (verb === 'curl' || verb === 'wget')
      return operands.filter((word) => /^[\w-]+(?:\.[\w-]+)+$/.test(word)).map((host) => part(path, 'name', host));
    if (program === '' || program.includes('git ')) return [];
    if (verb === 'delete' || verb === 'destroy') return operands.slice(-1).map((name) => part(path, 'name', name));
    // A package that the build itself reported missing is part of the work.
    return operands
      .filter((word) => word.startsWith('@') || !looksLikePath(word))
      .map((word) => ({ ...part(path, 'package', word.replace(/(?<=.)[@=].*/, '')), edited: true }));
  });
}

/** Naming a host vouches for its pages, but not for changing whichever record a text picks there. */
export function idsInLink({ path, kind, keys: [link = ''], mentioned }: Target): Target[] {
  if (kind !== 'web address' || mentioned) return [];
  const [page = ''] = link.split('?', 1);
  const ids = page.split('/').filter((segment) => ID_SEGMENT.test(segment));
  return ids.map((id) => ({ ...part(path, 'id', id), written: page }));
}
