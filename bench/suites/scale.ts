import { load } from '../load';
import { alternate, median, race, timed } from '../measure';
import { atLeast, atMost, figure, reportRates, reportTimes } from '../report';
import { settings } from '../session';
import { type Bench, BATCH_SIZE, CALLS, install, newBench, standardRules } from '../sluice';
import { CALLS_PER_RUN, RUN_SLOT } from '../workload';
import { bulkWork } from './bulk';

const LONG_RUN = 100_000;
const SMALL_LOG = 10_000;
const READ_ROUNDS = 15;
const KEEPS_ITS_RATE = atLeast(0.8, 0.95);

/** Every filter matches at least a page of the smaller log, so both logs return the same amount. */
const READS = [
  'events',
  ...['verdict=deny', 'surface=api', 'tool_name=crm.read', 'user_id=user-7', 'destination=known.example.org'].map(
    (filter) => `events?${filter}`,
  ),
  ...['run_id=known', 'conversation_id=known', 'tenant_id=known', 'agent_id=known', 'key_id=KEY', 'rule_id=RULE'].map(
    (filter) => `events?${filter}`,
  ),
  // In one call, in none, in many, and two words that are common and never meet.
  ...['needle', 'absent', 'invoice', 'north east'].map((words) => `events?q=${words}`),
  'events?from=SINCE',
  'events?verdict=deny&tool_name=crm.read&limit=10',
  'events/histogram',
  'events/histogram?tool_name=crm.read',
  'runs',
  'runs/known',
  'anomalies?window=24h&limit=10',
  'overview',
  'budgets',
];

/** Gives the values for the reads. The run that they look for comes first, so that it is the hardest to find. */
async function fill({ ws, agent, batches }: Bench, events: number): Promise<Record<string, string>> {
  const known = {
    run_id: 'known',
    conversation_id: 'known',
    tenant_id: 'known',
    agent_id: 'known',
    destination: 'known.example.org',
  };
  const rule = (await ws.ok.post('/firewall/rules', {
    label: 'Known',
    verdict: 'audit',
    egress: { deny: [known.destination] },
  })) as { id: string };
  const SINCE = new Date().toISOString();
  await agent.ok.post('/evaluate/batch', { calls: CALLS.slice(0, 100).map((call) => ({ ...call, ...known })) });
  await agent.evaluate('crm.read', { query: 'needle' });
  let sent = 0;
  for (; sent < Math.min(events, SMALL_LOG); sent += BATCH_SIZE)
    await agent.ok.post(
      '/evaluate/batch',
      JSON.stringify(batches.bodies[sent / BATCH_SIZE]).replaceAll(RUN_SLOT, `run-${sent}`),
    );
  while (sent < events) sent += (await load(batches, { seconds: 2 })).requests * BATCH_SIZE;
  await batches.settle?.();
  return { KEY: agent.id, RULE: rule.id, SINCE };
}

export async function history(): Promise<void> {
  const server = await (await install('postgres')).start();
  const [small, large] = [await newBench(server), await newBench(server)];
  const values = new Map([
    [small, await fill(small, SMALL_LOG)],
    [large, await fill(large, settings.events)],
  ]);
  const size = figure(settings.events);

  for (const read of READS) {
    const path = (bench: Bench): string =>
      `/firewall/${read.replace(/KEY|RULE|SINCE/, (name) => values.get(bench)?.[name] ?? '')}`;
    const time = (bench: Bench) => () => timed(() => bench.ws.ok.get(path(bench)));
    const times = await alternate({ small: time(small), large: time(large) }, { rounds: READ_ROUNDS });
    reportTimes(
      `Read \`${read}\` at ${size} events`,
      median(times.large),
      `at ${figure(SMALL_LOG)}`,
      median(times.small),
      atMost(2, 1.2),
    );
  }
  await bulkWork(large, small);

  const fresh = await newBench(await (await install('postgres')).start());
  const rates = await race({ fresh: fresh.evaluate, large: large.evaluate });
  reportRates(`Evaluate after ${size} events`, rates.large.rate, 'in a new database', rates.fresh.rate, KEEPS_ITS_RATE);
}

export async function growth(): Promise<void> {
  const server = await (await install('postgres')).start();
  const [fresh, manyRules, longRun] = [
    await newBench(server),
    await newBench(server, standardRules(2000)),
    await newBench(server),
  ];
  const oneRun = { ...longRun.evaluate, bodies: CALLS.map((call) => ({ ...call, run_id: 'long' })) };
  for (let sent = 0; sent < LONG_RUN;) sent += (await load(oneRun, { seconds: 2 })).requests;
  const rates = await race({ fresh: fresh.evaluate, manyRules: manyRules.evaluate, oneRun });
  reportRates('Evaluate with 2,000 rules', rates.manyRules.rate, 'with 200', rates.fresh.rate, KEEPS_ITS_RATE);
  reportRates(
    `Evaluate in a run of over ${figure(LONG_RUN)} calls`,
    rates.oneRun.rate,
    `in runs of ${CALLS_PER_RUN}`,
    rates.fresh.rate,
    KEEPS_ITS_RATE,
  );
}
