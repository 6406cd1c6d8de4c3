import type { Decision } from '@/lib/contracts/decisions';
import { load } from '../load';
import { alternate, median, race } from '../measure';
import { reportRates, reportTimes } from '../report';
import { assertAgreement } from '../peers/agreement';
import { startOpa } from '../peers/opa';
import { BATCH_SIZE, CALLS, install, newBench } from '../sluice';
import { perCallRules } from '../workload';

const labels = (matches: { label: string }[] = []): string[] => matches.map(({ label }) => label);

export async function evaluate(): Promise<void> {
  const bench = await newBench(await (await install('postgres')).start());
  const opa = { url: await startOpa(perCallRules(170)), bodies: CALLS.map((input) => ({ input })) };
  await assertAgreement(
    'OPA',
    CALLS.slice(0, 2000),
    async (call) => labels(((await bench.agent.ok.post('/evaluate', call)) as Decision).matches),
    async (input) => {
      const response = await fetch(opa.url, { method: 'POST', body: JSON.stringify({ input }) });
      return labels(((await response.json()) as { result: Decision }).result.matches);
    },
  );

  const peak = await race({ opa, single: bench.evaluate, batches: bench.batches });
  reportRates('Evaluate, 64 connections', peak.single.rate, 'OPA', peak.opa.rate);
  reportRates(
    `Evaluate in batches of ${BATCH_SIZE}`,
    peak.batches.rate * BATCH_SIZE,
    'OPA, single calls,',
    peak.opa.rate,
  );

  const alone = await race({ opa, sluice: bench.evaluate }, { connections: 1 });
  reportTimes('One caller at a time, median', alone.sluice.p50, 'OPA', alone.opa.p50);

  const half = await race({
    opa: { ...opa, options: { pace: peak.opa.rate / 2 } },
    sluice: { ...bench.evaluate, options: { pace: peak.single.rate / 2 } },
  });
  reportTimes(
    `p99 near half of the peak (${Math.round(half.sluice.rate)}/s and ${Math.round(half.opa.rate)}/s)`,
    half.sluice.p99,
    'OPA',
    half.opa.p99,
  );
}

export async function embedded(): Promise<void> {
  const [postgres, own] = [
    await newBench(await (await install('postgres')).start()),
    await newBench(await (await install('embedded')).start()),
  ];
  const rates = await race({ postgres: postgres.evaluate, embedded: own.evaluate });
  reportRates('Embedded database', rates.embedded.rate, 'on PostgreSQL', rates.postgres.rate);
}

export async function replicas(): Promise<void> {
  const installation = await install('postgres');
  const [first, second] = [await installation.start(), await installation.start()];
  const [shared, apart] = [await newBench(first), await newBench(second)];
  const split = async (...targets: (typeof shared.evaluate)[]): Promise<number> => {
    const results = await Promise.all(
      targets.map((target) => load(target, { connections: 64 / targets.length }).finally(target.settle)),
    );
    return results.reduce((sum, { rate }) => sum + rate, 0);
  };
  const viaSecond = { ...shared.evaluate, url: shared.evaluate.url.replace(first.url, second.url) };
  const calm = await alternate({
    one: () => split(shared.evaluate),
    apart: () => split(shared.evaluate, apart.evaluate),
  });
  // Last, since a replica that has met another keeps locking the head for a while.
  const { both } = await alternate({ both: () => split(shared.evaluate, viaSecond) });
  reportRates('Two replicas, a workspace each', median(calm.apart), 'one replica', median(calm.one));
  reportRates('Two replicas, one workspace', median(both), 'one replica', median(calm.one));
}
