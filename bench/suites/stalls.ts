import { setTimeout as sleep } from 'node:timers/promises';
import { load } from '../load';
import { alternate, median } from '../measure';
import { atMost, type Bar, ms, report } from '../report';
import { isWanted, SAVED_WITHIN_MS, settings } from '../session';
import { install, newBench, type Server } from '../sluice';
import { type LargeInput, largeInputs, manyRules } from '../stalls/large-inputs';
import { startProbe } from '../stalls/probe';

const CONTROL = 'nothing';

/**
 * The usual wait is the median of the probe's calls with nothing beside them. A round's worst is its longest, from the input's
 * first byte until the server has had time to save and index it.
 */
async function reportStalls(
  server: Server,
  where: string,
  inputs: Record<string, LargeInput>,
  bar: Bar,
): Promise<void> {
  const { evaluate } = await newBench(server);
  const probe = await startProbe(evaluate);
  await probe(() => load(evaluate, { seconds: 2, connections: 4 }));
  await sleep(SAVED_WITHIN_MS);

  let seed = 1;
  const beside = (input: LargeInput) => async (): Promise<{ waits: number[]; took: number }> => {
    const send = await input(++seed);
    let took = 0;
    const waits = await probe(async () => {
      const began = performance.now();
      await send();
      took = performance.now() - began;
      await sleep(SAVED_WITHIN_MS);
    });
    return { waits, took };
  };
  const nothing: LargeInput = async () => async () => undefined;
  const wanted = [[CONTROL, nothing] as const, ...Object.entries(inputs).filter(([name]) => isWanted(name))];
  const rounds = await alternate(Object.fromEntries(wanted.map(([name, input]) => [name, beside(input)])), {
    warmUps: 0,
  });

  const usual = median(rounds[CONTROL]?.flatMap(({ waits }) => waits) ?? []);
  for (const [name, results] of Object.entries(rounds)) {
    const worsts = results.map(({ waits }) => Math.max(...waits));
    const isControl = name === CONTROL;
    const own = isControl ? '' : ` (answered in ${ms(median(results.map(({ took }) => took)))})`;
    report(
      `Another workspace's worst wait beside ${name}${where}${own}`,
      `${ms(median(worsts))} (worst round ${ms(Math.max(...worsts))})`,
      `usually ${ms(usual)}`,
      median(worsts) / usual,
      isControl ? undefined : bar,
    );
  }
}

export async function stalls(): Promise<void> {
  const server = await (await install(settings.database)).start();
  const where = settings.database === 'embedded' ? ', embedded' : '';
  await reportStalls(server, where, await largeInputs(server), atMost(20, 5));
}

export async function applying(): Promise<void> {
  const server = await (await install('embedded')).start();
  await reportStalls(server, ', embedded', { 'applying 1,000 rules': manyRules(server) }, atMost(50, 10));
}
