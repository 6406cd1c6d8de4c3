import { decodeHTML } from 'entities';

const LAYERS = 3;
const MIN_BASE64_LENGTH = 8;
const MAY_HOLD_ESCAPE = /[&%\\\udb40]/;
const PERCENT_RUN = /(?:%[0-9a-f]{2}){1,1024}/gi;
const BACKSLASH = /\\(?:u([0-9a-f]{4})|x([0-9a-f]{2})|[nrt])/gi;
/** Unicode's tag characters mirror ASCII; people do not see them, models read them. */
const TAG_CHARACTER = /[\u{e0020}-\u{e007e}]/gu;
const BASE64_RUN = new RegExp(String.raw`[\w+/-]{${MIN_BASE64_LENGTH},}(?:(?<=[\w+/-]{60})\r?\n[\w+/-]+)*`, 'y');
/** Finds a run by where it stops looking like a word, and gives its first line. Trying every word would take five times as long. */
const UNLIKE_A_WORD = /[\w+/-](?:[A-Z0-9+]|(?=[\r\n])(?<=[\w+/-]{60}))[\w+/-]*(?<=([\w+/-]+))/g;
/** Spelled out, since V8 skips ahead only then. */
const HEX_RUN = new RegExp(`${'[0-9a-fA-F]'.repeat(12)}+`, 'g');
const LOWERCASE_WORD = /^.[a-z_/-]*$/;
const UNREADABLE = /[^\P{C}\t\r\n]|\ufffd/u;
/** Base64 that begins so has a first byte that no readable text has. */
const UNREADABLE_START = /^[ABE-Hg-v+/_-]/;
const utf8 = new TextDecoder();

/** The text as written, then whatever common encodings hide in it. */
export function readingsOf(text: string, layers: number = LAYERS): string[] {
  if (layers === 0) return [text];
  const readings = [text];
  for (const hidden of [unescapedLines(text), embeddedTexts(text)])
    if (hidden !== '') readings.push(...readingsOf(hidden, layers - 1));
  return readings;
}

/** Only the lines that change, so that one escape does not have a whole file read twice. */
function unescapedLines(text: string): string {
  if (!MAY_HOLD_ESCAPE.test(text)) return '';
  const lines = text.split('\n').filter((line) => MAY_HOLD_ESCAPE.test(line));
  return lines
    .map(unescape)
    .filter((unescaped, at) => unescaped !== lines[at])
    .join('\n');
}

function unescape(text: string): string {
  return decodeHTML(text)
    .replace(PERCENT_RUN, (run) => fromHex(run.replaceAll('%', '')))
    .replace(BACKSLASH, (_, wide?: string, narrow?: string) =>
      String.fromCharCode(parseInt(wide ?? narrow ?? '20', 16)),
    )
    .replace(TAG_CHARACTER, (tag) => String.fromCharCode(tag.charCodeAt(1) - 0xdc00));
}

function base64Runs(text: string): string[] {
  const runs: string[] = [];
  UNLIKE_A_WORD.lastIndex = 0;
  for (let found; (found = UNLIKE_A_WORD.exec(text));) {
    BASE64_RUN.lastIndex = UNLIKE_A_WORD.lastIndex - (found[1] as string).length;
    const run = BASE64_RUN.exec(text)?.[0];
    if (run === undefined) continue;
    UNLIKE_A_WORD.lastIndex = BASE64_RUN.lastIndex;
    if (!UNREADABLE_START.test(run) && !LOWERCASE_WORD.test(run)) runs.push(run);
  }
  return runs;
}

function embeddedTexts(text: string): string {
  if (text.length < MIN_BASE64_LENGTH) return '';
  const runs = base64Runs(text);
  if (runs.length === 0 && text.search(HEX_RUN) < 0) return '';
  const base64 = [...new Set(runs)].map(fromBase64);
  const hex = (text.match(HEX_RUN) ?? []).map(fromHex);
  return [...base64, ...hex].filter((decoded) => !UNREADABLE.test(decoded)).join('\n');
}

function fromHex(digits: string): string {
  return utf8.decode(Buffer.from(digits, 'hex'));
}

function fromBase64(run: string): string {
  return utf8.decode(Buffer.from(run, 'base64'));
}
