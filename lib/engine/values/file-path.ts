const HOME_VARIABLE = /^(?:\$HOME\b|\$\{HOME\}|\$env:(?:USERPROFILE|HOME)\b|%(?:USERPROFILE|HOMEPATH)%)/i;
const ABSOLUTE = /^(?:[/\\~]|[a-z]:(?:[/\\]|$)|\$\{)/i;

/** Empty, or with a variable, a backslash, an empty or a dotted step, or a slash at the end. */
const NOT_NORMAL = /^(?:$|[$%])|\\|\/(?:\/|$)|(?:^|\/)\.\.?(?:\/|$)/;

export const isAbsolute = (path: string): boolean => ABSOLUTE.test(path) || HOME_VARIABLE.test(path);

export const lastPart = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? '';

/** Writes any account's home as `~`. Takes a normal path. */
export const inHomeTerms = (path: string): string =>
  path.replace(/^(?:\/root|(?:[a-z]:)?\/(?:home|Users)\/[^/]+)(?=\/|$)/i, '~');

/** One spelling for a path: forward slashes, `~` for the home, no `.` and no `..` that can be resolved. */
export function normalPath(path: string, folder?: string): string {
  const joined = folder && !isAbsolute(path) ? `${folder}/${path}` : path;
  if (!NOT_NORMAL.test(joined)) return joined;
  const text = joined
    .replace(HOME_VARIABLE, '~')
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\//, '')
    .replace(/^~\/\.\.(?=\/|$)/, '/home');
  const isRooted = text.startsWith('/');
  const parts: string[] = [];
  for (const part of text.split('/')) {
    if (part === '' || part === '.') continue;
    const last = parts.at(-1);
    if (part !== '..' || last === '..' || (last === undefined && !isRooted)) parts.push(part);
    else if (!last?.endsWith(':')) parts.pop();
  }
  return isRooted ? `/${parts.join('/')}` : parts.join('/') || '.';
}
