// What a project's own files and tools name: the files being worked on, and the packages that it depends on.
import { mark } from '../memory/marks';
import { looksLikePath, pathKeys } from '../text/paths';
import { wordsOf } from '../text/words';

/** Runners and compilers name files at the start and at the end of what they print, and imports open a file. */
const READ_AT_EACH_END = 64 * 1024;

const MAX_NAME_PARTS = 3;

const NAME = String.raw`(@?[\w][\w./-]{0,213})`;
const PATH = String.raw`([\w.~@/\\-]{1,300})`;
const pattern = (source: string): RegExp => new RegExp(source, 'gm');

const FILES = [
  // src/a.ts:12, a.py::test, a.cs(3), File "a.py", line 3
  String.raw`(?<![^\s("'])${PATH}(?::\d|::|\(\d|", line \d)`,
  // Alone on its line, or after a status or the columns of a long listing.
  String.raw`^[ \t]*(?:[\w ]{1,16}:[ \t]+|[A-Z?!]{1,2} +|[-dl][-rwxsStT]{9}.{1,80} )?${PATH}[ \t]*$`,
  String.raw`(?:[Ee]rror|No such file).{0,80}?['"]${PATH}['"]`,
].map(pattern);

/** A name with a version, one that is all of a line or of a list's item, or where a package is fetched from. */
const DECLARED = [
  String.raw`(?:^[ \t]*-? ?|['"])${NAME}(?:\[[\w,-]{1,80}\])?['"]? ?(?:[<>=!~]=|[<>]|[:=] ?["'{][\^~<>=*]{0,2}| v) ?\d`,
  String.raw`^[ \t]*(?:- |gem )?['"]?${NAME}['"]?,?[ \t]*(?:[;#].*)?$`,
  String.raw`(?:\bgit\W{1,6}|index-url[ =]|\bsource ['"]|=> )(?:https?://|git@)?${NAME}`,
].map(pattern);

const USED = [
  // Imports.
  String.raw`^[ \t]*(?:import ${NAME}(?: as \w+|,.*)?[ \t;]*$|from ${NAME} import )`,
  String.raw`(?:^(?:import|export|\}).{0,200}from |^import |require\(|importorskip\()['"]${NAME}['"]`,
  // What an interpreter or an installer reports.
  String.raw`(?:No module named|Cannot find (?:module|package)|Can't resolve|cannot load such file --|provides package|not installed for|Collecting|already satisfied:|Requires-Dist:) ['"]?${NAME}`,
  // Looking back from the complaint spares a try at every word.
  String.raw`not found(?<=(?<![\w@./-])${NAME}: (?:command )?not found)`,
  String.raw`^\S+ \d\S* requires ${NAME}|(?:-packages|node_modules)/${NAME}`,
  String.raw`^${NAME} +\d+\.\d\S*$|^[ \t]*[\w.]+\(['"]${NAME}['"]\)[ \t;,]*$`,
].map(pattern);

/** What a file viewer or grep puts before each line. */
const LINE_NUMBER = /^(?:[ \t]*\d+(?:→|\t|\| ?)|(?:[^\s:]{1,300}:)?\d+:)/gm;
const MANIFEST_LIST = /^[ \t]*["']?[\w-]{0,40}(?:requires?|dependencies|deps)["']? ?[=:] ?\[([^\]]{0,4000})/gim;
const MANIFEST_FIELDS = new Set('version python python_requires requires-python node go edition'.split(' '));
const COMPLAINT = /(?:error|warning|exception)(?:\[\w+\])?: (.{0,400})/gi;
const QUOTED_NAME = pattern(`['"\`]${NAME}`);

function captured(text: string, patterns: RegExp[]): string[] {
  const found = patterns.flatMap((each) => Array.from(text.matchAll(each), (match) => match[1] ?? match[2] ?? ''));
  return [...new Set(found)];
}

/** `yaml.parser` is imported from `yaml`, and `@scope/kit/icons` from `@scope/kit`. */
function packagesBehind(name: string): string[][] {
  const parts = name.split(/[./]/, MAX_NAME_PARTS);
  return [name, ...parts.map((_, last) => parts.slice(0, last + 1).join())].map(wordsOf);
}

/** What a manifest's text would have installed. */
export function declaredPackages(text: string): string[] {
  return captured(text, DECLARED).filter((name) => !MANIFEST_FIELDS.has(name));
}

export function workbenchMarks(whole: string): string[] {
  const ends =
    whole.length > 2 * READ_AT_EACH_END
      ? `${whole.slice(0, READ_AT_EACH_END)}\n${whole.slice(-READ_AT_EACH_END)}`
      : whole;
  const text = ends.replace(LINE_NUMBER, '');
  const listed = captured(captured(text, [MANIFEST_LIST, COMPLAINT]).join('\n'), [QUOTED_NAME]);
  return [
    ...captured(ends, FILES)
      .filter((name) => looksLikePath(name) || /\d/.test(name))
      .flatMap(pathKeys)
      .map(mark.workingFile),
    ...[...captured(text, [...DECLARED, ...USED]), ...listed].flatMap(packagesBehind).map(mark.dependency),
  ];
}
