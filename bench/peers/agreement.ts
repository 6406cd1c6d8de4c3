import type { BenchCall } from '../workload';

type Judge = (call: BenchCall) => Promise<string> | string;

/** A race means nothing unless both give the same answers to the same calls. */
export async function assertAgreement(peer: string, calls: BenchCall[], ours: Judge, theirs: Judge): Promise<void> {
  const answers = new Set<string>();
  for (const call of calls) {
    const [mine, other] = [await ours(call), await theirs(call)];
    if (mine !== other) throw new Error(`Sluice gave [${mine}] and ${peer} [${other}] for ${JSON.stringify(call)}.`);
    answers.add(mine);
  }
  if (answers.size < 3) throw new Error('The calls got too few different answers for a comparison.');
  console.error(`${peer} agrees on ${calls.length} calls, with ${answers.size} different answers.`);
}
