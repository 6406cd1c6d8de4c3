// Runs the official suite's server scenarios against a server directly and through Sluice, and lists what differs.
// npx tsx scripts/check-mcp-conformance.ts [NODE], where NODE is a Node 22 or later for the suite, if this one is older.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { startConformanceServer } from '@/test/mcp/conformance-server';
import { allowServer, withOwnSluice } from '@/test/mcp/own-sluice';
import { startEverything } from '@/test/mcp/reference-servers';

const SUITE = path.join(import.meta.dirname, '../node_modules/@modelcontextprotocol/conformance/dist/index.js');
const [node = process.execPath] = process.argv.slice(2);

// These call tools that server-everything lacks, and pass on its answer to an unknown tool. docs/mcp.md says more.
const EXPLAINED = ['everything tools-call-error', 'everything tools-call-simple-text'];

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

/** The suite cannot send a key, so this adds it and changes nothing else. */
async function withKey(target: string, key: string): Promise<string> {
  const server = createServer((req, res) => {
    const headers = { ...req.headers, authorization: `Bearer ${key}` };
    const forwarded = request(target, { method: req.method, headers, agent: false }, (answer) => {
      res.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.pipe(res);
    });
    res.on('close', () => forwarded.destroy());
    req.pipe(forwarded.on('error', () => res.destroy()));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

/** By scenario, the checks that did not pass. */
async function runSuite(url: string, revision: string): Promise<Map<string, Check[]>> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-conformance-'));
  const args = [
    SUITE,
    'server',
    '--url',
    url,
    '--requirements',
    revision,
    '--timeout',
    '15000',
    '--output-dir',
    folder,
  ];
  await new Promise((resolve) => execFile(node, args, { maxBuffer: Infinity }, resolve));
  const results = fs.readdirSync(folder).map((name): [string, Check[]] => {
    const checks = JSON.parse(fs.readFileSync(path.join(folder, name, 'checks.json'), 'utf8')) as Check[];
    return [
      name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''),
      checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING'),
    ];
  });
  fs.rmSync(folder, { recursive: true });
  if (results.length === 0) throw new Error('The suite did not run. It needs Node 22 or later: give the path of one.');
  return new Map(results);
}

async function compare(title: string, revision: string, directUrl: string, gatewayUrl: string): Promise<void> {
  const [direct, through] = [await runSuite(directUrl, revision), await runSuite(gatewayUrl, revision)];
  const passed = (results: Map<string, Check[]>): number =>
    [...results.values()].filter((failed) => failed.length === 0).length;
  console.log(
    `\n${title}, ${revision}: of ${direct.size} scenarios, ${passed(direct)} pass directly and ${passed(through)} through Sluice`,
  );
  for (const [scenario, before] of direct) {
    const after = through.get(scenario) ?? [{ id: scenario, status: 'FAILURE', errorMessage: 'did not run' }];
    const only = (some: Check[], others: Check[]): Check[] =>
      some.filter(({ id }) => !others.some((other) => other.id === id));
    if (only(after, before).length > 0 && !EXPLAINED.includes(`${title} ${scenario}`)) process.exitCode = 1;
    if (before.length > 0 && after.length > 0) console.log(`  fails both ways      ${scenario}`);
    for (const { id } of only(before, after)) console.log(`  fails only directly  ${scenario} (${id})`);
    for (const { id, errorMessage } of only(after, before))
      console.log(`  FAILS ONLY IN SLUICE ${scenario} (${id}): ${errorMessage?.slice(0, 200)}`);
  }
}

await withOwnSluice(async (ws) => {
  const { key } = await ws.newAgent();
  const upstreams = [
    { name: 'scenarios', start: startConformanceServer, revisions: ['2025-11-25', '2026-07-28'] },
    { name: 'everything', start: startEverything, revisions: ['2025-11-25'] },
  ];
  for (const { name, start, revisions } of upstreams) {
    const upstream = await start();
    try {
      await allowServer(ws, name, upstream.url);
      const gatewayUrl = await withKey(`${ws.url}/api/v1/firewall/mcp/${name}`, key);
      for (const revision of revisions) await compare(name, revision, upstream.url, gatewayUrl);
    } finally {
      await upstream.close();
    }
  }
});
