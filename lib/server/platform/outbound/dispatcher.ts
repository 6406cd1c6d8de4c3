import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import type { ProxySettings } from '../proxy-settings';
import { type AddressPolicy, BlockedAddressError, canonicalHost, createAddressPolicy } from './address-policy';
import { type Resolver, throughProxy } from './through-proxy';

const CONNECT_TIMEOUT_MS = 10_000;

/** The part of the runtime that outgoing requests depend on. */
export interface OutboundSettings {
  env: { allowHosts: readonly string[]; proxies?: ProxySettings };
}

/** The socket dials only what this returns, so a name cannot change its answer between the check and the dial. */
function guardedLookup(policy: AddressPolicy, resolve: Resolver): LookupFunction {
  return (hostname, options, done) => {
    resolve(hostname).then(
      (addresses) => {
        const permitted = policy.lists(hostname) ? addresses : addresses.filter((a) => policy.permits(a.address));
        const [first] = permitted;
        if (!first) done(new BlockedAddressError(hostname), []);
        else if (options.all) done(null, permitted);
        else done(null, first.address, first.family);
      },
      (error: NodeJS.ErrnoException) => done(error, []),
    );
  };
}

export function createGuardedDispatcher(
  allowHosts: readonly string[],
  resolve: Resolver,
  proxies?: ProxySettings,
): Dispatcher {
  const policy = createAddressPolicy(allowHosts);
  const connect = buildConnector({ lookup: guardedLookup(policy, resolve), timeout: CONNECT_TIMEOUT_MS });
  const direct = new Agent({
    connect(options, done) {
      // Node skips the lookup for a literal address.
      const host = canonicalHost(options.hostname);
      if (isIP(host) && !policy.permits(host)) done(new BlockedAddressError(host), null);
      else connect(options, done);
    },
  });
  const hasProxy = proxies?.http ?? proxies?.https;
  return proxies && hasProxy ? direct.compose(throughProxy(proxies, policy, resolve, CONNECT_TIMEOUT_MS)) : direct;
}

const dispatchers = new WeakMap<OutboundSettings['env'], Dispatcher>();

/** The one client for MCP servers, providers and webhooks. It pools connections and follows no redirects. */
export function outboundDispatcher({ env }: OutboundSettings): Dispatcher {
  let dispatcher = dispatchers.get(env);
  if (!dispatcher) {
    dispatcher = createGuardedDispatcher(env.allowHosts, (hostname) => lookup(hostname, { all: true }), env.proxies);
    dispatchers.set(env, dispatcher);
  }
  return dispatcher;
}
