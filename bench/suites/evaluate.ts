import type { Decision } from '@/lib/contracts/decisions';
import { load, type Measured } from '../load';
import { alternate, type Contender, median, race } from '../measure';
import { jsonBytes, post } from '../post';
import { atLeast, atMost, ms, perSecond, report, reportRates, reportTimes } from '../report';
import { assertAgreement } from '../peers/agreement';
import { startOpa } from '../peers/opa';
import { BATCH_SIZE, CALLS, install, newBench } from '../sluice';
import { perCallRules } from '../workload';

const RULES = perCallRules(200);

async function opaContender(): Promise<Contender> {
  return { url: await startOpa(RULES), bodies: CALLS };
}

/** Both have the same 200 rules. Sluice also runs with sequences and budgets in place of 30 of them, which OPA cannot. */
export async function evaluate(): Promise<void> {
  const server = await (await install('postgres')).start();
  const [same, stateful] = [await newBench(server, RULES), await newBench(server)];
  const opa = await opaContender();
  await assertAgreement(
    'OPA',
    CALLS.slice(0, 2000),
    async (call) => (JSON.parse(await post(same.evaluate, jsonBytes(call))) as Decision).verdict,
    async (call) => JSON.parse(await post(opa, jsonBytes(call))) as string,
  );

  const peak = await race({ opa, same: same.evaluate, stateful: stateful.evaluate });
  reportRates('Evaluate, 200 rules', peak.same.rate, 'OPA', peak.opa.rate, atLeast(1.25, 2));
  reportRates('The same, 30 of them sequences and budgets', peak.stateful.rate, 'OPA', peak.opa.rate, atLeast(1.25, 2));

  const half = await race({
    opa: { ...opa, options: { pace: peak.opa.rate / 2 } },
    same: { ...same.evaluate, options: { pace: peak.same.rate / 2 } },
  });
  const at = ({ p99, rate }: Measured): string => `${ms(p99)} at ${perSecond(rate)}`;
  report('p99 at half of the peak', at(half.same), `OPA ${at(half.opa)}`, half.same.p99 / half.opa.p99, atMost(2, 1));
}

export async function callers(): Promise<void> {
  const bench = await newBench(await (await install('postgres')).start());
  const opa = await opaContender();
  const peak = await race({ opa, batches: bench.batches });
  const batched = peak.batches.rate * BATCH_SIZE;
  reportRates(`Evaluate in batches of ${BATCH_SIZE}`, batched, 'OPA, single calls,', peak.opa.rate, atLeast(2, 4));
  const alone = await race({ opa, sluice: bench.evaluate }, { connections: 1, seconds: 1 });
  reportTimes('One caller at a time, median', alone.sluice.p50, 'OPA', alone.opa.p50, atMost(6, 3));
}

export async function embedded(): Promise<void> {
  const [postgres, own] = [
    await newBench(await (await install('postgres')).start()),
    await newBench(await (await install('embedded')).start()),
  ];
  const rates = await race({ postgres: postgres.evaluate, embedded: own.evaluate });
  reportRates('Embedded database', rates.embedded.rate, 'on PostgreSQL', rates.postgres.rate, atLeast(0.33, 0.67));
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
