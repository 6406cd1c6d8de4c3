import type { Decision } from '@/lib/contracts/decisions';
import { guard, Sluice } from '@/lib/sdk';
import { medianMs, race } from '../measure';
import { ms, report, reportRates } from '../report';
import { CALLS, install, newBench } from '../sluice';
import { makeText, RUN_SLOT } from '../workload';

const SIZES = { '100 KB': 100_000, '1 MB': 1_000_000 };

/** Large inputs, and the ways in that have no peer. */
export async function interfaces(): Promise<void> {
  const { ws, agent, target, evaluate } = await newBench(await (await install('postgres')).start());
  let runs = 0;
  for (const [size, length] of Object.entries(SIZES)) {
    const text = makeText(length);
    const send = (args: object) => () => agent.evaluate('docs.update', args, { run_id: `run-${runs++}` });
    report(`Evaluate, arguments of ${size}`, ms(await medianMs(send({ query: text }))));
    report(
      `Evaluate, egress arguments of ${size} searched for secrets`,
      ms(await medianMs(send({ url: 'https://example.org', query: text }))),
    );
    const read = async (): Promise<unknown> => {
      const { decision_id } = (await send({})()) as Decision;
      return agent.ok.post('/results', { decision_id, output: text });
    };
    report(`Provenance over a result of ${size}`, ms(await medianMs(read)));
  }

  const hookCalls = CALLS.map(({ tool_name, arguments: tool_input }) => ({
    hook_event_name: 'PreToolUse',
    session_id: RUN_SLOT,
    tool_name,
    tool_input,
  }));
  const rates = await race({
    plain: evaluate,
    signed: { ...evaluate, bodies: CALLS.map((call) => ({ ...call, receipt: true })) },
    hook: target('/api/v1/firewall/hooks/claude-code', hookCalls),
  });
  reportRates('Evaluate with a signed receipt', rates.signed.rate, 'without', rates.plain.rate);
  reportRates('Claude Code hook', rates.hook.rate, 'evaluate', rates.plain.rate);

  const guarded = guard((args: { id: number }) => args, {
    name: 'crm.read',
    sluice: new Sluice({ url: ws.url, apiKey: agent.key }),
  });
  report(
    'SDK `guard`: verdict, tool and result, one at a time',
    ms(await medianMs(() => guarded({ id: runs++ }), 501)),
  );
}
