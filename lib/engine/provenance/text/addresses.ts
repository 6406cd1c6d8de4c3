import { LRUCache } from 'lru-cache';
import { parse as parseHost } from 'tldts';
import { distinct, joinAll } from './lists';
import { simplify, squash } from './words';

export type AddressKind = 'email address' | 'web address' | 'account number' | 'phone number';

export interface Address {
  kind: AddressKind;
  /** Canonical spellings, most specific first: a URL, then its folders, its host and the host's parents. */
  keys: string[];
}

const MAY_HOLD_ADDRESS = /\.\S|:\/\/|\+\d|\d{4}|0x|bc1|[^\0-\x7f]/i;
const IN_TOKEN = /[^\s<>"'`()[\]{},;|\\^*]/.source;
/** Finds a token by a dot or a scheme inside it, and then looks back, which spares a look at every word. */
const DOTTED_TOKEN = new RegExp(String.raw`(?:\.${IN_TOKEN}|://)${IN_TOKEN}*(?<=(${IN_TOKEN}+))`, 'g');
const EMAIL =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}/gu;
/** Scripts without spaces run straight into an address. */
const SCRIPT_CHANGE = /(?<=[\u0e00-\u0e7f\u3000-\u9fff])(?=[a-z0-9])|(?<=[a-z0-9])(?=[\u0e00-\u0e7f\u3000-\u9fff])/g;
const UNSPACED = /[\u0e00-\u0e7f\u3000-\u9fff]/;
const SCHEME = /[a-z]{2,8}:\/\//;
const BARE_HOST = /^[\p{L}\p{N}_-]{1,63}(?:\.[\p{L}\p{N}_-]{1,63}){1,8}(?::\d{1,5})?(?:[/?#]|$)/u;
const ACCOUNT =
  /\b[a-z]{2}\d\d(?:[a-z0-9]{10,32}|(?: [a-z0-9]{4}(?= \w{0,3}\d)| \d{4}){2,7}(?: \d{1,4})?)\b|\b0x[0-9a-f]{40}\b|\bbc1[a-z0-9]{25,60}\b/g;
const PHONE = /(?<![\w+])\+\d(?:[ ().-]{0,2}\d){7,14}\b/g;
/** Top-level domains that, without a scheme or a path, far more often end a file name or a property. */
const FILE_ENDINGS = new Set(
  'py md sh rs pl pm cc so tf ps ml mk am ac in is it id to do as at zip mov java map name new run data date save search next list style target email read call link page post'.split(
    ' ',
  ),
);
const RESERVED_ENDINGS = new Set(['example', 'invalid', 'internal', 'onion']);
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?:\/|$)/;
const MAX_FOLDERS = 6;
/** A phone number as it is dialled at home, or an account number without letters. */
const LONG_NUMBER =
  /(?<![\w+./=#-])(?:(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|0\d{2,4}(?: \d{3,6}){1,2}|\d{9,20})(?![\w-])/g;
const MIN_DIGITS = 9;
/** With fewer parts it is a version. */
const IPV4 = /^(?:\d{1,3}\.){3}\d/;
const DECIMAL = /^\d+\.\d+$/;

export function longNumbersIn(text: string): string[] {
  return distinct(text.match(LONG_NUMBER)).filter((number) => squash(number).length >= MIN_DIGITS);
}

function dottedTokens(text: string): string[] {
  const tokens: string[] = [];
  for (let found; (found = DOTTED_TOKEN.exec(text));) tokens.push(found[1] as string);
  return distinct(tokens);
}

/** The addresses anywhere in a text. */
export function addressesIn(text: string): Address[] {
  if (!MAY_HOLD_ADDRESS.test(text)) return [];
  // Models often write a line break as its escape.
  const simple = simplify(text);
  const plain = simple.includes('\\') ? simple.replaceAll('\\n', ' ') : simple;
  const spaced = UNSPACED.test(plain) ? plain.replace(SCRIPT_CHANGE, ' ') : plain;
  const found: Address[] = [];
  for (const token of dottedTokens(spaced)) {
    const emails = token.includes('@') ? (token.match(EMAIL) ?? []) : [];
    for (const email of emails) found.push({ kind: 'email address', keys: [email] });
    const web = emails.length === 0 || SCHEME.test(token) ? webAddressIn(token) : undefined;
    if (web) found.push(web);
  }
  for (const account of distinct(spaced.match(ACCOUNT))) {
    if (/\d{5}|\d{4} |^0x|^bc1/.test(account)) found.push({ kind: 'account number', keys: [squash(account)] });
  }
  for (const phone of distinct(spaced.match(PHONE))) found.push({ kind: 'phone number', keys: [squash(phone)] });
  return found;
}

function webAddressIn(token: string): Address | undefined {
  const start = token.search(SCHEME);
  if (start >= 0) return webAddress(token.slice(start));
  const bare = trimPunctuation(token.slice(token.search(/(?<=^|[=:@])[\p{L}\p{N}-]{1,63}\./u)));
  if (!BARE_HOST.test(bare) || DECIMAL.test(bare)) return undefined;
  const { isIcann, isIp, publicSuffix } = parseHost(bare);
  const ending = publicSuffix ?? '';
  const isDomain = /\/\w/.test(bare) ? isIcann || ending === 'test' : isIcann && !FILE_ENDINGS.has(ending);
  const isHost = (isIp && IPV4.test(bare)) || bare.startsWith('www.') || RESERVED_ENDINGS.has(ending) || isDomain;
  return isHost ? webAddress(bare) : undefined;
}

/** Reads a value known to be a URL or a host. This machine itself is no address. */
export function webAddress(value: string): Address | undefined {
  const written = trimPunctuation(simplify(value).trim());
  const url = URL.parse(`http://${written.replace(/^(?:[a-z]{2,8}:)?\/\//, '')}`);
  if (!url) return undefined;
  const host = url.hostname.replace(/^www\.|\.$/g, '');
  if (LOOPBACK.test(host)) return undefined;
  const folders = url.pathname.toLowerCase().split('/').filter(Boolean);
  const page = [host, ...folders].join('/');
  const keys = url.search ? [page + url.search.toLowerCase(), page] : [page];
  for (let depth = Math.min(folders.length - 1, MAX_FOLDERS); depth >= 0; depth--)
    keys.push(depth === 0 ? host : `${host}/${folders.slice(0, depth).join('/')}`);
  for (const parent of hostsAround.memo(host)) if (parent !== host) keys.push(parent);
  return { kind: 'web address', keys };
}

/** A host and its parents, up to its site. */
const hostsAround = new LRUCache<string, string[]>({
  maxSize: 100_000,
  sizeCalculation: (_, host) => 100 + host.length,
  memoMethod(host) {
    const domain = siteOf(host);
    const labels = host.split('.').slice(-MAX_FOLDERS);
    return labels.map((_, at) => labels.slice(at).join('.')).filter(({ length }) => length >= domain.length);
  },
});

export function hostOfLink(link: string): string {
  return link.split(/[/?]/, 1)[0] ?? '';
}

/** The domain that one owner controls: `docs.example.com/a` gives `example.com`, and `ann.github.io` itself. */
export function siteOf(link: string): string {
  const host = hostOfLink(link);
  return parseHost(host, { allowPrivateDomains: true, validateHostname: false }).domain ?? host;
}

function trimPunctuation(token: string): string {
  let end = token.length;
  while (end > 0 && '.!?:'.includes(token.charAt(end - 1))) end--;
  return token.slice(0, end);
}

const MAILBOX = /(?:"[^"<>@]{0,80}" ?|[^"<>@,;]{0,80})<([^<>\s]{3,320})>/g;

/** The addresses of a value that holds nothing else, such as `Ann <ann@example.com>, bo@example.com`. */
export function addressList(value: string): Address[] {
  if (value.length > 4096 || /&nbsp;|<\//.test(value)) return [];
  const list = value.includes('<') ? value.replace(MAILBOX, '$1') : value;
  if (!MAY_HOLD_ADDRESS.test(list)) return [];
  const parts = (/[,;]/.test(list) ? list.split(/[,;] ?/) : [list]).map((part) => part.trim());
  const isText = (part: string): boolean =>
    /\s/.test(part) || (UNSPACED.test(part) && UNSPACED.test(part.split('/', 1)[0] ?? ''));
  return parts.some(isText) ? [] : joinAll(parts.map(addressesIn));
}
