import { fold } from './words';

const PATH = /^(?:[a-z]:)?[\p{L}\p{N}_.~@+()[\]$/\\-]{1,300}$/iu;
const LOCATION = /(?<![^\s("'])([\w.~@/\\-]{1,300}\.\w{1,8})(?::\d|::|\(\d|", line \d)/g;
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

/** Marks a file that the run is working on. That is enough to edit it, but not to delete, move or send it. */
export function workingFileKey(key: string): string {
  return `working:${key}`;
}

/** Files named with a line number, or alone on their line, as compilers and test runners name them. */
export function locationsIn(lines: string[]): string[] {
  return lines.flatMap((line) =>
    looksLikePath(line) ? [line] : Array.from(line.matchAll(LOCATION), (match) => match[1] ?? ''),
  );
}
