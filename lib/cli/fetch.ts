import type { Dispatcher, RequestInit as UndiciRequestInit } from 'undici';
import { proxyFor, readProxySettings } from '@/lib/server/platform/proxy-settings';

const agents = new Map<string, Dispatcher>();

/** Node's own `fetch` ignores `HTTPS_PROXY`. */
export async function fetchByProxy(address: string, init: RequestInit): Promise<Response> {
  const uri = proxyFor(readProxySettings(process.env), new URL(address))?.href;
  if (!uri) return fetch(address, init);
  const { default: undici } = await import('undici');
  const dispatcher = agents.get(uri) ?? new undici.ProxyAgent({ uri, proxyTunnel: false });
  agents.set(uri, dispatcher);
  // undici declares its own copies of the web types.
  return undici.fetch(address, { ...(init as UndiciRequestInit), dispatcher }) as unknown as Promise<Response>;
}
