/**
 * Times an import, the feed and live detection against a running server, in new workspaces.
 * Usage: SLUICE_ADMIN_TOKEN=… npx tsx bench/anomalies.ts URL [LINES]
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Anomaly } from '@/lib/contracts/anomalies';
import { median } from '@/lib/engine/anomalies/forecast';
import { DAY_MS } from '@/lib/engine/units';

const [url = 'http://127.0.0.1:3000', lines = '1000000'] = process.argv.slice(2);
const FEED = '/api/workspace/firewall/anomalies';
const SPAN_MS = 28 * DAY_MS;
const CALLERS = 8;
const BATCH = 20;

async function call<Answer>(token: string, method: string, path: string, body?: object | Blob): Promise<Answer> {
  const response = await fetch(url + path, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body instanceof Blob ? body : JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json() as Promise<Answer>;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function newWorkspace(): Promise<{ token: string; key: string }> {
  const admin = process.env.SLUICE_ADMIN_TOKEN ?? '';
  const { token } = await call<{ token: string }>(admin, 'POST', '/api/workspace/workspaces', {
    name: 'Anomaly bench',
  });
  await call(token, 'PATCH', '/api/workspace/firewall/settings', { unknown_tools: 'allow' });
  const { key } = await call<{ key: string }>(token, 'POST', '/api/workspace/keys', {
    name: 'live',
    scopes: ['tool:*'],
  });
  return { token, key };
}

/** Four weeks, newest first: 40 tools, 5 keys, runs of ten calls, and one run in 50 a retry loop. */
function history(count: number, format: 'jsonl' | 'csv'): Blob {
  const now = Date.now();
  const rows = Array.from({ length: count }, (_, line) => {
    const run = Math.floor(line / 10);
    const loops = run % 50 === 0;
    const fields = {
      at: new Date(now - (run * 10 * SPAN_MS) / count - (line % 10) * 200).toISOString(),
      tool_name: `service.tool_${(loops ? run / 50 : Math.floor(Math.random() ** 2 * 40)) % 40}`,
      key_name: `agent-${run % 5}`,
      run_id: `run-${run}`,
      cost_usd: 0.002,
    };
    const args = { id: loops ? 0 : line, query: 'open invoices' };
    if (format === 'jsonl') return JSON.stringify({ ...fields, arguments: args });
    return `${Object.values(fields).join()},"${JSON.stringify(args).replaceAll('"', '""')}"`;
  });
  return new Blob([format === 'csv' ? 'at,tool_name,key_name,run_id,cost_usd,arguments\n' : '', rows.join('\n')]);
}

function importing(token: string, file: Blob): Promise<unknown> {
  return call(token, 'POST', '/api/workspace/firewall/import', file);
}

/** Never repeats, or the load itself would be a retry loop. */
let nextId = 0;

async function decisionsPerSecond(key: string, during: Promise<unknown>): Promise<number> {
  const load = { firstId: nextId, over: false };
  const caller = async (): Promise<void> => {
    while (!load.over) {
      const calls = Array.from({ length: BATCH }, () => {
        const id = nextId++;
        return { tool_name: `service.tool_${id % 40}`, arguments: { id }, run_id: `run-${Math.floor(id / 10)}` };
      });
      await call(key, 'POST', '/api/v1/firewall/evaluate/batch', { calls });
    }
  };
  const stop = during.finally(() => (load.over = true));
  const ms = await timed(() => Promise.all([stop, ...Array.from({ length: CALLERS }, caller)]));
  return Math.round(((nextId - load.firstId) * 1000) / ms);
}

async function secondsToFinding({ token, key }: { token: string; key: string }): Promise<number> {
  const tool_name = `loop_${Date.now()}`;
  await call(key, 'POST', '/api/v1/firewall/evaluate/batch', { calls: Array<object>(6).fill({ tool_name }) });
  const shows = async (): Promise<boolean> =>
    (await call<{ items: Anomaly[] }>(token, 'GET', `${FEED}?kind=retry_loop&limit=1`)).items[0]?.tool_name ===
    tool_name;
  const ms = await timed(async () => {
    while (!(await shows())) await sleep(100);
  });
  return ms / 1000;
}

async function readMs(token: string, path: string): Promise<string> {
  const times: number[] = [];
  while (times.length < 101) times.push(await timed(() => call(token, 'GET', path)));
  return median(times).toFixed(1);
}

const [small, large] = [await newWorkspace(), await newWorkspace()];
await importing(small.token, history(Number(lines) / 50, 'jsonl'));
for (const [format, { token }] of [
  ['jsonl', large],
  ['csv', await newWorkspace()],
] as const) {
  const file = history(Number(lines), format);
  const ms = await timed(() => importing(token, file));
  console.log(`import of ${lines} ${format} lines (${Math.round(file.size / 1e6)} MB): ${(ms / 1000).toFixed(1)} s`);
}
for (const path of [`${FEED}?window=90d&limit=25`, `${FEED}/baseline`]) {
  console.log(
    `${path}: ${await readMs(small.token, path)} ms with a fiftieth of the history, ${await readMs(large.token, path)} ms with all`,
  );
}

const rounds = { alone: [] as number[], importing: [] as number[], finding: [] as number[] };
await decisionsPerSecond(large.key, sleep(3000));
while (rounds.alone.length < 3) {
  const file = history(Number(lines) / 20, 'jsonl');
  const latency = sleep(5000).then(() => secondsToFinding(large));
  rounds.alone.push(await decisionsPerSecond(large.key, latency));
  rounds.finding.push(await latency);
  rounds.importing.push(await decisionsPerSecond(large.key, importing(large.token, file)));
}
console.log(`decisions a second: ${median(rounds.alone)} alone, ${median(rounds.importing)} during an import`);
console.log(`slowest finding under that load: ${Math.max(...rounds.finding).toFixed(1)} s`);
