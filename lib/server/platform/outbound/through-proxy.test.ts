import { request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { newAuthority, startProxy } from '@/test/company-network';
import { serveOnLoopback } from '@/test/mcp/loopback';
import { proxyFor, readProxySettings } from '../proxy-settings';
import { describeFailure } from './describe-failure';
import { createGuardedDispatcher } from './dispatcher';

const routeOf = (variables, url) => proxyFor(readProxySettings(variables), new URL(url))?.host;

test.each([
  ['*', 'https://a.test', 'http://a.test'],
  ['corp.test', 'https://corp.test', 'https://a.b.corp.test.'],
  ['other.test, .CORP.test', 'https://corp.test', 'https://a.corp.test'],
  ['*.corp.test:443', 'https://a.corp.test', 'http://a.corp.test:443'],
  ['10.0.0.0/8 fd00::/8', 'https://10.1.2.3', 'https://[fd00::1]'],
  ['fd00:0::1,[fd00::2]:443', 'https://[fd00::1]:8443', 'https://[fd00::2]'],
])('NO_PROXY=%s exempts %s and %s', (NO_PROXY, ...urls) => {
  const variables = { HTTPS_PROXY: 'gate.test:3128', HTTP_PROXY: 'gate.test:3128' };
  expect(urls.map((url) => routeOf(variables, url))).toEqual(['gate.test:3128', 'gate.test:3128']);
  expect(urls.map((url) => routeOf({ ...variables, NO_PROXY }, url))).toEqual([undefined, undefined]);
});

test('a near miss is not exempt, and each scheme has its own proxy', () => {
  const variables = {
    https_proxy: 'gate.test',
    HTTPS_PROXY: 'other.test',
    NO_PROXY: 'corp.test:80,10.0.0.0/8,11.0.0.0/99,11.0.0.0/',
  };
  for (const url of ['https://evilcorp.test:80', 'https://corp.test', 'https://11.0.0.1'])
    expect(routeOf(variables, url), url).toBe('gate.test');
  expect(routeOf(variables, 'http://a.test')).toBeUndefined();
});

test('loopback is never sent to a proxy on another machine', () => {
  expect(routeOf({ HTTP_PROXY: 'gate.test' }, 'http://localhost:11434')).toBeUndefined();
  expect(routeOf({ HTTP_PROXY: 'socks5://gate.test' }, 'http://127.0.0.1')).toBeUndefined();
  expect(routeOf({ HTTP_PROXY: 'localhost:3128' }, 'http://[::1]')).toBe('localhost:3128');
});

test('the private-address check comes before the proxy', async () => {
  const [proxy, server] = await Promise.all([startProxy(), serveOnLoopback(() => new Response('ok'))]);
  onTestFinished(server.close);
  const { port } = new URL(server.origin);
  const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
  const get = (origin, variables = {}) => {
    const proxies = readProxySettings({ ...proxy.env, ...variables });
    const dispatcher = createGuardedDispatcher(['listed.test'], resolve, proxies);
    return request(`${origin}:${port}`, { dispatcher }).then(({ body }) => body.text(), describeFailure);
  };

  for (const origin of ['http://127.0.0.1', 'https://127.0.0.1', 'https://localhost', 'https://inside.test'])
    expect(await get(origin), origin).toContain('is a private, loopback or metadata address');
  expect(await get('http://unlisted.test')).toContain('Use https, or add it to SLUICE_ALLOW_HOSTS');
  expect(await get('http://inside.test', { NO_PROXY: 'inside.test' })).toContain('is a private');
  expect(await get('http://listed.test', { NO_PROXY: 'listed.test' })).toBe('ok');
  for (const origin of ['http://listed.test', 'https://listed.test'])
    expect(await get(origin, { HTTP_PROXY: proxy.address, HTTPS_PROXY: proxy.address })).toBe(
      'The proxy answered HTTP 407.',
    );
  expect(proxy.asked).toEqual([]);
  expect([await get('http://listed.test'), proxy.asked]).toEqual(['ok', [`http://listed.test:${port}`]]);
});

test('a name that only the proxy can resolve is reached, but only with a certificate that Node trusts', async () => {
  const [proxy, { front }] = await Promise.all([startProxy(), newAuthority()]);
  const origin = `https://models.corp.test:${await front(`http://${proxy.address}`)}`;
  const dispatcher = createGuardedDispatcher(
    [],
    () => Promise.reject(new Error('ENOTFOUND')),
    readProxySettings(proxy.env),
  );
  expect(await request(origin, { dispatcher }).catch(describeFailure)).toContain('NODE_EXTRA_CA_CERTS');
  expect(proxy.asked).toEqual([origin]);
});
