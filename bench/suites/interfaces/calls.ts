import { makeProse } from '../../inputs/prose';
import { makeRows } from '../../inputs/records';
import { race } from '../../measure';
import { newReader, Run } from '../../reader';
import { reportRates, size } from '../../report';
import { CALLS, install, newBench } from '../../sluice';
import { RUN_SLOT } from '../../workload';
import { compare, type Prepare } from './compare';

const ARGUMENTS = {
  text: (length: number, seed: number) => ({ content: makeProse(length, seed) }),
  'egress, searched for secrets': (length: number, seed: number) => ({
    url: 'https://example.org',
    content: makeProse(length, seed),
  }),
  'small values': (length: number, seed: number) => ({ rows: makeRows(length, seed) }),
};

/** Large arguments, and the ways to evaluate that have no peer. */
export async function calls(): Promise<void> {
  const server = await (await install('postgres')).start();
  const reader = await newReader(server);
  for (const length of [10_000, 1e6])
    for (const [kind, make] of Object.entries(ARGUMENTS)) {
      const sending =
        (hasRead: boolean): Prepare =>
        async (seed) => {
          const run = await Run.start(reader);
          if (hasRead) await run.read(makeProse(20_000, seed + 1e6));
          return run.prepareUpdate(make(length, seed));
        };
      const work = `Arguments of ${size(length)}, ${kind}, in a run that has read 20 KB`;
      await compare(work, length, sending(true), 'that has read nothing', sending(false));
    }

  const { target, evaluate } = await newBench(server);
  const hookCalls = CALLS.map(({ tool_name, arguments: tool_input }) => ({
    hook_event_name: 'PreToolUse',
    session_id: RUN_SLOT,
    tool_name,
    tool_input,
  }));
  const rates = await race({
    plain: evaluate,
    signed: { ...evaluate, bodies: CALLS.map((call) => ({ ...call, receipt: true })), expected: '"receipt"' },
    hook: target('/api/v1/firewall/hooks/claude-code', hookCalls, { refused: 'could not check' }),
  });
  reportRates('Evaluate with a signed receipt', rates.signed.rate, 'without', rates.plain.rate);
  reportRates('Claude Code hook', rates.hook.rate, 'evaluate', rates.plain.rate);
}
