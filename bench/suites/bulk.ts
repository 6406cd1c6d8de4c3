import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS } from '@/lib/engine/model/units';
import { load } from '../load';
import { alternate, median, timed } from '../measure';
import { atLeast, figure, report, reportRates } from '../report';
import { settings } from '../session';
import { type Bench, CALLS } from '../sluice';
import { CALLS_PER_RUN } from '../workload';

const HISTORY_MS = 28 * DAY_MS;

function pastCalls(count: number): Blob {
  const start = Date.now() - HISTORY_MS;
  const lines = Array.from({ length: count }, (_, line) => {
    const at = new Date(start + (line * HISTORY_MS) / count).toISOString();
    return `${JSON.stringify({ ...CALLS[line % CALLS.length], at, key_name: `agent-${line % 5}`, run_id: `past-${Math.floor(line / CALLS_PER_RUN)}` })}\n`;
  });
  return new Blob([lines.join('')], { type: 'application/x-ndjson' });
}

type Work = (signal?: AbortSignal) => Promise<void>;

function request({ ws }: Bench, path: string, body?: BodyInit): Work {
  return async (signal) => {
    const options = { method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${ws.token}` }, body, signal };
    const response = await fetch(`${ws.url}/api/workspace/firewall/${path}`, options);
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    await response.body?.pipeTo(new WritableStream());
  };
}

/** The rate of decisions while the work is under way. */
async function rateDuring({ evaluate }: Bench, work?: Work): Promise<number> {
  const stop = new AbortController();
  const working = work?.(stop.signal).then(
    () => stop.signal.aborted || Promise.reject(new Error('The bulk work ended before the round did; raise --events.')),
    (error: Error) => stop.signal.aborted || Promise.reject(error),
  );
  const measuring = sleep(500)
    .then(() => load(evaluate))
    .finally(() => stop.abort());
  const [{ rate }] = await Promise.all([measuring, working]);
  await Promise.all([evaluate.settle?.(), sleep(500)]);
  return rate;
}

/** Times each kind of bulk work on a large log, and then the decisions of another workspace while it runs. */
export async function bulkWork(large: Bench, live: Bench): Promise<void> {
  const draft = {
    label: 'Draft',
    verdict: 'deny',
    args_match: { clauses: [{ path: '$.amount', op: 'gt', value: 5000 }] },
  };
  const backtest = request(large, 'backtest', JSON.stringify({ window: '24h' }));
  const exporting = request(large, 'audit/export');
  const alone = {
    'Backtest, policy unchanged': backtest,
    "Backtest, a new rule on every call's arguments": request(
      large,
      'backtest',
      JSON.stringify({ window: '24h', rules: [draft] }),
    ),
    'Import, JSON Lines': request(large, 'import', pastCalls(settings.events)),
    'Export of the signed log': exporting,
    'Verification of the live log': request(large, 'audit/verify', '{}'),
  };
  for (const [name, run] of Object.entries(alone))
    report(`${name}: ${figure(settings.events)} events`, `${figure((await timed(run)) / 1000)} s`);

  const rates = await alternate({
    idle: () => rateDuring(live),
    backtest: () => rateDuring(live, backtest),
    export: () => rateDuring(live, exporting),
    import() {
      // An import goes on when its client leaves, so a smaller one is left to finish.
      const importing = request(large, 'import', pastCalls(settings.events / 8));
      return rateDuring(live, () => importing());
    },
  });
  for (const name of ['backtest', 'import', 'export'] as const)
    reportRates(
      `Evaluate during a${name === 'backtest' ? '' : 'n'} ${name}`,
      median(rates[name]),
      'otherwise',
      median(rates.idle),
      atLeast(0.5, 0.8),
    );
}
