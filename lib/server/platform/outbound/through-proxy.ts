import type { LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import { type Dispatcher, ProxyAgent } from 'undici';
import { proxyFor, type ProxySettings } from '../proxy-settings';
import { type AddressPolicy, BlockedAddressError, canonicalHost, isKnownToBeBlocked } from './address-policy';

const CHECK_AGAIN_MS = 60_000;

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

/**
 * The proxy resolves the name, and may get another answer than Sluice does. Over TLS the certificate shows that it
 * reached the host that was named. Over plain HTTP nothing does, so there the operator has to vouch for the name.
 */
async function refusalOf(url: URL, policy: AddressPolicy, resolve: Resolver): Promise<Error | false> {
  const host = canonicalHost(url.hostname);
  if (isKnownToBeBlocked(policy, host)) return new BlockedAddressError(host);
  if (policy.lists(host) || isIP(host)) return false;
  if (url.protocol === 'http:')
    return new Error(
      `Through a proxy, Sluice cannot check where http://${host} leads. Use https, or add it to SLUICE_ALLOW_HOSTS.`,
    );
  // On a closed network only the proxy can resolve outside names.
  const addresses = await resolve(host).catch(() => []);
  return addresses.some(({ address }) => !policy.permits(address)) && new BlockedAddressError(host);
}

/** Sends through the operator's proxy whatever is not exempt from it, once its address has been checked. */
export function throughProxy(
  proxies: ProxySettings,
  policy: AddressPolicy,
  resolve: Resolver,
  timeout: number,
): Dispatcher.DispatcherComposeInterceptor {
  const agents = new LRUCache<string, ProxyAgent>({
    max: 2,
    memoMethod: (uri) => new ProxyAgent({ uri, proxyTunnel: false, proxyTls: { timeout }, requestTls: { timeout } }),
  });
  const refusals = new LRUCache<string, Promise<Error | false>>({
    max: 10_000,
    ttl: CHECK_AGAIN_MS,
    memoMethod: (origin) => refusalOf(new URL(origin), policy, resolve),
  });
  return (direct) => (options, handler) => {
    const url = new URL(options.origin ?? '');
    const proxy = proxyFor(proxies, url);
    if (!proxy) return direct(options, handler);
    void refusals.memo(url.origin).then((refusal) => {
      // No request has begun, so there is no controller.
      if (refusal) handler.onResponseError?.(null as unknown as Dispatcher.DispatchController, refusal);
      // The agent adds `host` to the headers that it is given, which callers reuse.
      else agents.memo(proxy.href).dispatch({ ...options, headers: { ...options.headers } }, handler);
    });
    return true;
  };
}
