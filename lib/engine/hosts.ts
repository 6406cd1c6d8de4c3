import ipaddr from 'ipaddr.js';
import { compileGlob, type Glob } from './glob';

/** Stands for a destination that clients could read in more than one way, or not at all. */
export const UNREADABLE_HOST = '?';

/** Stands for a recipient that has no host, such as a phone number. It is outside every allow list. */
export const UNKNOWN_HOST = '(unknown)';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Range = [Address, number];

const EMBEDS_IPV4 = ['::ffff:0:0/96', '64:ff9b::/96', '::ffff:0:0:0/96'].map((range) => ipaddr.IPv6.parseCIDR(range));
const HAS_SCHEME = /^(?:[a-z][a-z0-9+.-]*:\/\/|https?:)/i;
/** Longer ones are no real hosts, and converting a name to ASCII takes time that grows with its square. */
const LONGEST = { host: 260, nonAsciiHost: 128 };

function parsedHostname(url: string): string | undefined {
  try {
    return new URL(url).hostname;
  } catch {
    return undefined;
  }
}

function canonicalIpv6(text: string): string {
  const address = ipaddr.IPv6.parse(text);
  const embeds = EMBEDS_IPV4.some((range) => address.match(range));
  return (embeds ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address).toString();
}

/** What stands between a destination's scheme, if it has one, and its path. */
export function authorityOf(destination: string): string {
  const text = destination.replace(/[\t\n\r]/g, '').trim();
  const rest = HAS_SCHEME.test(text) ? text.slice(text.indexOf(':') + 1) : text;
  return /^[/\\]*([^/?#]*)/.exec(rest)?.[1] ?? '';
}

/** The host of a URL, a `host:port` or a bare host, in the one spelling that lists are matched against. */
export function hostOf(destination: string): string {
  const authority = authorityOf(destination);
  const [userEnd, backslash] = [authority.lastIndexOf('@'), authority.indexOf('\\')];
  // Browsers end the host at a backslash and most other clients do not.
  if (backslash >= 0 && backslash < userEnd) return UNREADABLE_HOST;
  const written = authority.slice(userEnd + 1, backslash < 0 ? undefined : backslash);
  if (written.length > (/[^!-$&-~]/.test(written) ? LONGEST.nonAsciiHost : LONGEST.host)) return UNREADABLE_HOST;
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(written);
  // Only http's parser normalises hosts, so every scheme is read as http.
  const host = parsedHostname(`http://${isBareIpv6 ? `[${written}]` : written}`)?.replace(/\.{1,9}$/, '');
  if (!host || host === UNKNOWN_HOST) return UNREADABLE_HOST;
  return host.startsWith('[') ? canonicalIpv6(host.slice(1, -1)) : host;
}

/** Takes a host as `hostOf` spells it. */
export function addressOf(host: string): Address | undefined {
  return host.includes(':') || /^\d+\.\d+\.\d+\.\d+$/.test(host) ? ipaddr.parse(host) : undefined;
}

export function parseRange(entry: string): Range {
  const [, written = entry, bits] = /^(.*)\/(\d{1,3})$/.exec(entry) ?? [];
  const address = addressOf(hostOf(written));
  const width = address?.kind() === 'ipv4' ? 32 : 128;
  const skipped = width === 32 && written.includes(':') ? 96 : 0;
  const length = bits === undefined ? width : Number(bits) - skipped;
  if (!address || written.includes('/') || length < 0 || length > width)
    throw new Error(`"${entry}" is not an address or a CIDR range such as 10.0.0.0/8`);
  return [address, length];
}

export function inRanges(address: Address, ranges: readonly Range[]): boolean {
  return ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
}

/** Hosts, host globs, addresses and CIDR ranges. The result takes a host as `hostOf` spells it. */
export function compileHostList(entries: readonly string[]): (host: string) => boolean {
  const hosts = new Set<string>();
  const globs: Glob[] = [];
  const ranges: Range[] = [];
  for (const entry of entries.map((text) => text.trim())) {
    const notAHost = (): Error =>
      new Error(`"${entry}" is not a host, a glob such as *.example.com, an address or a CIDR range`);
    if (/^[^/]+\/\d+$/.test(entry)) ranges.push(parseRange(entry));
    else if (!/^[^\s/@#\\]+$/.test(entry) || /^[^:]*:[^:]*$|\]:/.test(entry)) throw notAHost();
    else if (/[*?]/.test(entry))
      globs.push(compileGlob(/[^ -~]/.test(entry) ? hostOf(entry) : entry.replace(/\.$/, '')));
    else if (hostOf(entry) === UNREADABLE_HOST) throw notAHost();
    else hosts.add(hostOf(entry));
  }
  return (host) => {
    if (hosts.has(host) || globs.some((glob) => glob(host))) return true;
    const address = ranges.length > 0 ? addressOf(host) : undefined;
    return address !== undefined && inRanges(address, ranges);
  };
}
