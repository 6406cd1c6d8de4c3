import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS } from '@/lib/engine/units';
import { load } from '../load';
import { alternate, figure, median, report, reportRates, timed } from '../measure';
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

/** Times each kind of bulk work on a large log, and then the decisions of another workspace while it runs. */
export async function bulkWork(large: Bench, live: Bench): Promise<void> {
  const { url, token } = large.ws;
  const file = pastCalls(settings.events);
  const request =
    (path: string, body?: BodyInit) =>
    async (signal?: AbortSignal): Promise<void> => {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${url}/api/workspace/firewall/${path}`, {
        method: body ? 'POST' : 'GET',
        headers,
        body,
        signal,
      });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      await response.body?.pipeTo(new WritableStream());
    };
  const work = {
    Backtest: request('backtest', JSON.stringify({ window: '24h' })),
    Import: request('import', file),
    Export: request('audit/export'),
  };
  const draft = {
    label: 'Draft',
    verdict: 'deny',
    args_match: { clauses: [{ path: '$.amount', op: 'gt', value: 5000 }] },
  };
  const alone = {
    'Backtest of a new rule on the arguments': request('backtest', JSON.stringify({ window: '24h', rules: [draft] })),
    ...work,
    'Live verification': request('audit/verify', '{}'),
  };
  for (const [name, run] of Object.entries(alone))
    report(`${name} of ${figure(settings.events)} events`, `${figure((await timed(run)) / 1000)} s`);

  const during = (run?: (signal: AbortSignal) => Promise<void>) => async (): Promise<number> => {
    const stop = new AbortController();
    const repeat = async (): Promise<void> => {
      while (run && !stop.signal.aborted) await run(stop.signal);
    };
    const running = repeat().catch((error: unknown) => stop.signal.aborted || Promise.reject(error as Error));
    await sleep(1000);
    const { rate } = await load(live.evaluate).finally(() => stop.abort());
    await Promise.all([running, live.evaluate.settle?.(), sleep(1000)]);
    return rate;
  };
  const rates = await alternate({
    idle: during(),
    backtest: during(work.Backtest),
    import: during(work.Import),
    export: during(work.Export),
  });
  for (const name of ['backtest', 'import', 'export'] as const)
    reportRates(
      `Evaluate during a${name === 'backtest' ? '' : 'n'} ${name}`,
      median(rates[name]),
      'otherwise',
      median(rates.idle),
    );
}
