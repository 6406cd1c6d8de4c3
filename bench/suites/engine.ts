import { engineWith } from '@/test/engine';
import { alternate, median } from '../measure';
import { atLeast, reportRates } from '../report';
import { assertAgreement } from '../peers/agreement';
import { loadCedar } from '../peers/cedar';
import { settings } from '../session';
import { CALLS } from '../sluice';
import { type BenchCall, CALLS_PER_RUN, perCallRules, TOOLS } from '../workload';

function rateOf(judge: (call: BenchCall) => unknown): Promise<number> {
  const began = performance.now();
  let count = 0;
  while (performance.now() - began < settings.seconds * 400)
    for (const end = count + 100; count < end; count++) judge(CALLS[count % CALLS.length] as BenchCall);
  return Promise.resolve((count * 1000) / (performance.now() - began));
}

/** Ours is the whole engine: it also hashes the arguments, makes the log entry and folds it into the state. */
export async function engine(): Promise<void> {
  const rules = perCallRules(200);
  const { evaluate } = engineWith(rules, {
    tools: TOOLS.map((tool) => ({ ...tool, id: tool.tool_id, enabled: true })),
  });
  let count = 0;
  const ours = ({ tool_name, arguments: args, user_id }: BenchCall): string[] => {
    const call = { tool_name, arguments: args, user_id, run_id: `run-${Math.floor(count++ / CALLS_PER_RUN) % 1000}` };
    return evaluate(call, { at: count }).entry.matches?.map(({ label }) => label) ?? [];
  };
  const cedar = loadCedar(rules);
  await assertAgreement(
    'Cedar',
    CALLS.slice(0, 2000),
    (call) => ours(call).sort().join(),
    (call) => cedar(call).sort().join(),
  );
  const rates = await alternate({ cedar: () => rateOf(cedar), sluice: () => rateOf(ours) });
  reportRates('Engine alone, 200 per-call rules', median(rates.sluice), 'Cedar', median(rates.cedar), atLeast(20, 100));
}
