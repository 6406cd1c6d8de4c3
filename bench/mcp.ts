// Times one tools/call, direct and through the gateway in turn, with wrk (64 connections) and PostgreSQL.
// npx tsx bench/mcp.ts [SECONDS]
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { allowServer, withOwnSluice } from '@/test/mcp/own-sluice';
import { startEverything } from '@/test/mcp/reference-servers';
import { startUpstream, tool } from '@/test/mcp/upstream';

const SECONDS = Number(process.argv[2] ?? 5);
const ROUNDS = 3;
const MODERN = '2026-07-28';
const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

type Headers = Record<string, string>;

interface Target {
  url: string;
  headers: Headers;
  _meta?: object;
}

async function openSession(url: string, auth: Headers = {}): Promise<Target> {
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  const post = (headers: Headers, message: object): Promise<Response> =>
    fetch(url, {
      method: 'POST',
      headers: { ...HEADERS, ...headers },
      body: JSON.stringify({ jsonrpc: '2.0', ...message }),
    });
  const opened = await post(auth, { id: 0, method: 'initialize', params });
  const headers = {
    ...auth,
    'mcp-protocol-version': params.protocolVersion,
    'mcp-session-id': opened.headers.get('mcp-session-id') ?? '',
  };
  await post(headers, { method: 'notifications/initialized' });
  return { url, headers };
}

async function stateless(url: string, auth: Headers = {}): Promise<Target> {
  const _meta = { 'io.modelcontextprotocol/protocolVersion': MODERN, 'io.modelcontextprotocol/clientCapabilities': {} };
  return {
    url,
    _meta,
    headers: { ...auth, 'mcp-protocol-version': MODERN, 'mcp-method': 'tools/call', 'mcp-name': 'echo' },
  };
}

/** Calls a second. Every answer must echo its call, or the run fails. */
async function rateOf({ url, headers, _meta }: Target): Promise<number> {
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: '%s',
    method: 'tools/call',
    params: { name: 'echo', arguments: { message: 'hello %s' }, _meta },
  });
  const script = path.join(os.tmpdir(), `sluice-bench-${process.pid}.lua`);
  fs.writeFileSync(
    script,
    `n = ${Date.now()}000
     function request() n = n + 1; local id = string.format("%.0f", n); return wrk.format("POST", nil, nil, string.format([==[${body}]==], id, id)) end
     function response(status, _, body) if not body:find("hello ") then io.stderr:write(status, " ", body); os.exit(1) end end`,
  );
  const flags = Object.entries({ ...HEADERS, ...headers }).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
  const { stdout } = await promisify(execFile)('wrk', [
    '-t1',
    '-c64',
    `-d${SECONDS}s`,
    '--timeout',
    '10s',
    '-s',
    script,
    ...flags,
    url,
  ]);
  fs.rmSync(script);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]);
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

const CASES = [
  { label: 'server-everything, 2025-11-25', start: startEverything, open: openSession },
  {
    label: `SDK 2 server, ${MODERN}`,
    start: () => startUpstream([tool('echo')], { remembers: false }),
    open: stateless,
  },
];

await withOwnSluice(async (ws) => {
  const auth = { authorization: `Bearer ${(await ws.newAgent()).key}` };
  for (const [index, { label, start, open }] of CASES.entries()) {
    const upstream = await start();
    try {
      await allowServer(ws, `server${index}`, upstream.url);
      const rounds: [number, number][] = [];
      // The first round warms up.
      for (let round = 0; round <= ROUNDS; round++) {
        rounds.push([
          await rateOf(await open(upstream.url)),
          await rateOf(await open(`${ws.url}/api/v1/firewall/mcp/server${index}`, auth)),
        ]);
      }
      const [direct = NaN, through = NaN] = [0, 1].map((side) =>
        median(rounds.slice(1).map((rates) => rates[side] ?? NaN)),
      );
      console.log(
        `${label}: ${direct.toFixed(0)}/s direct, ${through.toFixed(0)}/s through Sluice (${((100 * through) / direct).toFixed(0)}%)`,
      );
    } finally {
      await upstream.close();
    }
  }
});
