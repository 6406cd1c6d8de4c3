import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type IncomingMessage, request, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { needs } from './needs';

const LOGIN = 'ada:p@ss';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

const passTo =
  (port: string | number, headers = {}): RequestListener =>
  (req, res) => {
    const { pathname, search } = new URL(req.url!, 'http://127.0.0.1');
    const options = { method: req.method, path: pathname + search, headers: { ...req.headers, ...headers } };
    const passed = request({ host: '127.0.0.1', port, agent: false, ...options }, (answer) =>
      answer.pipe(res.writeHead(answer.statusCode!, answer.headers)),
    );
    req.pipe(passed.on('error', () => res.destroy()));
  };

/** A private authority, and its certificate for `localhost` and every name under `corp.test`. */
export async function newAuthority() {
  needs('openssl');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-ca-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const issue = (name: string, more = '') => {
    const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
    return promisify(execFile)('openssl', words.trim().split(' '), { cwd: folder });
  };
  await issue('ca');
  await issue(
    'server',
    '-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost,DNS:*.corp.test',
  );
  const [key, cert] = ['server.key', 'server.pem'].map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
  return {
    caFile: path.join(folder, 'ca.pem'),
    key,
    cert,
    /** Puts TLS in front of a server on loopback, and gives the port. */
    front: (url: string) =>
      listen(createTlsServer({ key, cert }, passTo(new URL(url).port, { 'x-forwarded-proto': 'https' }))),
  };
}

/** A proxy that wants a password. Whatever host it is asked for, it dials loopback. */
export async function startProxy() {
  const asked: string[] = [];
  const admits = ({ headers }: IncomingMessage) => headers['proxy-authorization'] === `Basic ${btoa(LOGIN)}`;
  const server = createServer((req, res) => {
    if (!admits(req)) return void res.writeHead(407).end();
    const { origin, port } = new URL(req.url!);
    asked.push(origin);
    passTo(port)(req, res);
  }).on('connect', (req, client) => {
    if (!admits(req)) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const { origin, port } = new URL(`https://${req.url}`);
    asked.push(origin);
    const target = connect(Number(port), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    for (const socket of [client, target]) socket.on('error', () => [client, target].map((end) => end.destroy()));
  });
  const address = `127.0.0.1:${await listen(server)}`;
  const url = `http://${LOGIN.replace('@', '%40')}@${address}`;
  /** Both spellings of each, so that none of this machine's own shows through. */
  const env = { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '', http_proxy: '', https_proxy: '', no_proxy: '' };
  return { url, address, asked, env };
}
