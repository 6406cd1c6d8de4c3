import { fold, squash } from './words';

const PATH = /^(?:[a-z]:)?[\p{L}\p{N}_.~@+()[\]$/\\-]{1,300}$/iu;
const LOCATION = /(?<![^\s("'])([\w.~@/\\-]{1,300}\.\w{1,8})(?::\d|::|\(\d|", line \d)/g;
const QUOTED_OR_LAST = /(?<=['"`])[\w.@/\\-]{1,300}(?=['"`])|(?<=\s)[\w@-]{0,100}[./][\w.@/-]{0,200}\w$/gm;
/** Runners and compilers name files at the start and at the end of what they print. */
const LOCATED_LENGTH = 64 * 1024;
/** Home, parent, hidden and system folders: where credentials and start-up scripts live. */
const SENSITIVE = /^~|^\$|^\/etc\/|(?:^|\/)\.[^/]/;
const MAX_FOLDERS = 8;

export function looksLikePath(value: string): boolean {
  return PATH.test(value) && /[/\\]|\.[a-z]\w{0,7}$/i.test(value);
}

export function isSensitivePath(path: string): boolean {
  return SENSITIVE.test(path.replaceAll('\\', '/'));
}

/** The path, then ever shorter endings of it, since one tool prints it whole and the next relative. */
export function pathKeys(path: string): string[] {
  const parts = fold(path)
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '.' && part !== '~');
  const endings = parts.slice(-MAX_FOLDERS).map((_, at, last) => last.slice(at).join('/'));
  return [...new Set([parts.join('/'), ...endings])];
}

/** Marks a file that the run is working on. That is enough to edit, test or stage it, but not to delete, move or send it. */
export function workingFileKey(key: string): string {
  return `working:${key}`;
}

/** Files named with a line number or alone on their line; from a tool that works on code, also what it quotes or lists. */
export function workingKeysIn(output: string, worksOnCode: boolean): string[] {
  const text =
    output.length > 2 * LOCATED_LENGTH
      ? `${output.slice(0, LOCATED_LENGTH)}\n${output.slice(-LOCATED_LENGTH)}`
      : output;
  const files = [
    ...text.split('\n').flatMap((line) => (looksLikePath(line.trim()) ? line.trim() : [])),
    ...Array.from(text.matchAll(LOCATION), (match) => match[1] ?? ''),
  ];
  const named = [...new Set(worksOnCode ? text.match(QUOTED_OR_LAST) : [])];
  return [...[...new Set([...files, ...named])].flatMap(pathKeys), ...named.map(squash)].map(workingFileKey);
}
