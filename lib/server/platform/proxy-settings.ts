// The hook loads this on every tool call, so it imports nothing.

/** What `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` say. */
export interface ProxySettings {
  http?: string;
  https?: string;
  exempt: string[];
}

type Variables = Record<string, string | undefined>;

const isLoopback = ({ hostname }: URL): boolean => /(^|\.)localhost\.?$|^127(\.\d+){3}$|^\[::1]$/.test(hostname);

/** As with curl, the lower-case name wins. */
export function readProxySettings(variables: Variables): ProxySettings {
  const read = (name: string): string | undefined =>
    variables[name.toLowerCase()]?.trim() || variables[name]?.trim() || undefined;
  const exempt =
    read('NO_PROXY')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return { http: read('HTTP_PROXY'), https: read('HTTPS_PROXY'), exempt };
}

/** Undefined if it is not the address of a proxy that speaks HTTP. */
export function parseProxy(given: string): URL | undefined {
  const text = given.includes('://') ? given : `http://${given}`;
  return /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

export const NOT_A_PROXY = 'must look like http://user:password@proxy.example.com:3128';

function isInRange(host: string, entry: string): boolean {
  const { BlockList, isIP } = process.getBuiltinModule('node:net');
  const [network = '', bits] = entry.split('/');
  const version = isIP(host);
  const [family, allBits] = version === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const prefix = Number(bits ?? allBits);
  if (version === 0 || version !== isIP(network) || !/^\d+$/.test(bits ?? '0') || prefix > allBits) return false;
  const range = new BlockList();
  range.addSubnet(network, prefix, family);
  return range.check(host, family);
}

/** An entry is `*`, a domain with all below it, an address or a CIDR range. All but a range may name a port. */
function covers(entry: string, url: URL): boolean {
  const [, named = entry, port] = /^(\[.*]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const [host = '', name = ''] = [url.hostname, named].map((text) => text.replace(/^\*?\.|^\[|]$|\.$/g, ''));
  return name === '*' || host === name || host.endsWith(`.${name}`) || isInRange(host, name);
}

/** The proxy for a request, if it has one. */
export function proxyFor({ http, https, exempt }: ProxySettings, url: URL): URL | undefined {
  const given = url.protocol === 'https:' ? https : http;
  if (!given || exempt.some((entry) => covers(entry, url))) return undefined;
  const proxy = parseProxy(given);
  // To a proxy on another machine, loopback would mean that machine.
  if (isLoopback(url) && !(proxy && isLoopback(proxy))) return undefined;
  if (!proxy) throw new Error(`${url.protocol === 'https:' ? 'HTTPS' : 'HTTP'}_PROXY ${NOT_A_PROXY}`);
  return proxy;
}
