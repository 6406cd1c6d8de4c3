import { expect, test } from 'vitest';
import { readEnv } from './env';

test('with nothing set, or set empty, Sluice listens on loopback with the embedded database', () => {
  const defaults = { host: '127.0.0.1', port: 3000, publicUrl: 'http://127.0.0.1:3000', databaseUrl: undefined };
  expect(readEnv({})).toMatchObject({ ...defaults, allowHosts: [], trustedProxies: [] });
  expect(readEnv({ PORT: '', HOST: '', DATABASE_URL: '' })).toMatchObject(defaults);
});

test.each([
  [{ HOST: '0.0.0.0', PORT: '80' }, 'http://localhost:80'],
  [{ HOST: '::1' }, 'http://[::1]:3000'],
  [{ SLUICE_PUBLIC_URL: 'https://sluice.example.com/' }, 'https://sluice.example.com'],
])('%o gives the public address %s', (variables, publicUrl) => {
  expect(readEnv(variables).publicUrl).toBe(publicUrl);
});

test('lists may have spaces, capitals and a trailing comma', () => {
  expect(readEnv({ SLUICE_ALLOW_HOSTS: ' LocalHost, ::1 ,' }).allowHosts).toEqual(['localhost', '::1']);
});

test.each([
  ['PORT', 'eighty'],
  ['PORT', '70000'],
  ['DATABASE_URL', 'mysql://root:hunter2@db/sluice'],
  ['SLUICE_PUBLIC_URL', 'sluice.example.com'],
  ['SLUICE_ADMIN_TOKEN', 'hunter2'],
  ['SLUICE_ALLOW_HOSTS', 'localhost:8080'],
  ['HTTPS_PROXY', 'socks5://ada:hunter2@gate:1080'],
  ['SLUICE_TRUSTED_PROXIES', 'proxy.example.com'],
])('a bad %s is named, and its value is not repeated', (name, value) => {
  expect(() => readEnv({ [name]: value })).toThrow(`${name}: must`);
  expect(() => readEnv({ [name]: value })).not.toThrow(value);
});

test.each([
  [{ OTEL_SDK_DISABLED: 'TRUE' }, false],
  [{ OTEL_TRACES_EXPORTER: 'none' }, false],
  [{ OTEL_SDK_DISABLED: 'false' }, true],
  [{}, true],
])('with a collector and %o, tracing is on: %s', (variables, isOn) => {
  const { tracesUrl } = readEnv({ OTEL_EXPORTER_OTLP_ENDPOINT: 'https://collector.example.com', ...variables });
  expect(tracesUrl !== undefined).toBe(isOn);
});
