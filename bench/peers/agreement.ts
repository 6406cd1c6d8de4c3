import type { BenchCall } from '../workload';

type Matcher = (call: BenchCall) => Promise<string[]> | string[];

/** A race means nothing unless both find the same per-call rules on the same calls. */
export async function assertAgreement(peer: string, calls: BenchCall[], ours: Matcher, theirs: Matcher): Promise<void> {
  const spell = (labels: string[]): string =>
    labels
      .filter((label) => label.startsWith('call-'))
      .sort()
      .join();
  let matched = 0;
  for (const call of calls) {
    const [mine, other] = [spell(await ours(call)), spell(await theirs(call))];
    if (mine !== other) throw new Error(`Sluice matched [${mine}] and ${peer} [${other}] on ${JSON.stringify(call)}.`);
    if (mine) matched += 1;
  }
  if (matched === 0) throw new Error('No call matched a rule, so nothing was compared.');
  console.error(`${peer} agrees on ${calls.length} calls, of which ${matched} match a rule.`);
}
