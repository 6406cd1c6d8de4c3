// Fills a new workspace of a running server through the API, then times backtests while live decisions go on.
// SLUICE_URL=… SLUICE_TOKEN=… node bench/backtest.js [events]
import { setTimeout as sleep } from 'node:timers/promises';

const { SLUICE_URL = 'http://127.0.0.1:3000', SLUICE_TOKEN } = process.env;
const EVENTS = Number(process.argv[2] ?? 1_000_000);
const BATCH = 100;
const SENDERS = 4;
const CALLS_PER_RUN = 20;
const LIVE_PAUSE_MS = 10;
const TOOLS = ['crm.read', 'crm.read', 'docs.search', 'report.export', 'billing.refund', 'http_fetch', 'code.edit'];

const client = (prefix, credential) => async (path, body) => {
  const response = await fetch(SLUICE_URL + prefix + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${credential}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
  return response.json();
};

const over = (value) => ({ clauses: [{ path: '$.amount', op: 'gt', value }] });
const chain = {
  window_seconds: 600,
  per: 'run',
  steps: [
    { match: 'crm.*', min_count: 4 },
    { match: '*', egress: true },
  ],
};
const RULES = [
  { label: 'Large refunds', verdict: 'deny', tool_name_glob: 'billing.*', args_match: over(950) },
  { label: 'Read, then egress', verdict: 'audit', sequence: chain },
  {
    label: 'Reads per run',
    verdict: 'deny',
    tool_name_glob: 'crm.*',
    rate_limit: { max_calls: 5, window_seconds: 600, per: 'run' },
  },
];
const BACKTESTS = {
  'unchanged policy': [],
  'new sequence rule': [{ label: 'Draft', verdict: 'deny', sequence: { ...chain, window_seconds: 300 } }],
  "new rule on every call's arguments": [{ label: 'Draft', verdict: 'deny', args_match: over(900) }],
};

function callNumber(number) {
  const tool_name = TOOLS[number % TOOLS.length];
  const url = tool_name === 'http_fetch' ? 'https://example.com/page' : undefined;
  return {
    tool_name,
    arguments: { id: number, amount: number % 1000, url },
    run_id: `run-${Math.floor(number / CALLS_PER_RUN)}`,
  };
}

const { token } = await client('/api/workspace', SLUICE_TOKEN)('/workspaces', { name: 'Backtest benchmark' });
const manage = client('/api/workspace', token);
for (const tool_id of new Set(TOOLS)) await manage('/firewall/tools', { tool_id, risk_tier: 'reversible_write' });
for (const rule of RULES) await manage('/firewall/rules', rule);
const agent = client('/api/v1/firewall', (await manage('/keys', { name: 'Benchmark', scopes: ['tool:*'] })).key);

let sent = 0;
const fill = async () => {
  while (sent < EVENTS)
    await agent('/evaluate/batch', { calls: Array.from({ length: BATCH }, () => callNumber(sent++)) });
};
await Promise.all(Array.from({ length: SENDERS }, fill));
// Waits for the run list and the search index to catch up with the burst.
await manage('/firewall/backtest', { window: 1 });

for (const [name, rules] of Object.entries(BACKTESTS)) {
  const latencies = [];
  let running = true;
  const backtest = manage('/firewall/backtest', { window: '24h', rules }).finally(() => (running = false));
  while (running) {
    const startedAt = performance.now();
    await agent('/evaluate', callNumber(sent++));
    latencies.push(performance.now() - startedAt);
    await sleep(LIVE_PAUSE_MS);
  }
  const { calls, changed, elapsed_ms } = await backtest;
  const quantile = (share) => latencies.sort((a, b) => a - b)[Math.floor(latencies.length * share)].toFixed(0);
  console.log(
    `${name}: ${calls} calls, ${changed} changed, ${(elapsed_ms / 1000).toFixed(1)} s; live p50 ${quantile(0.5)} ms, p99 ${quantile(0.99)} ms`,
  );
}
