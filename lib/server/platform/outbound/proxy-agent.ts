import type { Agent } from 'node:http';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { proxyFor, type ProxySettings } from '../proxy-settings';

/** For `node:http`, and so for libraries built on it. It checks no address: use it for one that the operator chose. */
export function proxyAgentFor(proxies: ProxySettings, address: string): Agent | undefined {
  const url = new URL(address);
  const proxy = proxyFor(proxies, url);
  // Many proxies open tunnels only to port 443, so plain HTTP is forwarded.
  return proxy && (url.protocol === 'https:' ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy));
}
