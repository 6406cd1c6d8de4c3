import { ruleEndpoints } from '@/lib/contracts/rules';
import { agentFor } from '@/lib/server/decision/gateway/agent';
import { evaluate } from '@/lib/server/decision/gateway/evaluate';
import { reportResult } from '@/lib/server/decision/gateway/results';
import type { Scene } from '../stage';

const FIELDS = ['order', 'carrier', 'days_late'];

/** The relay gives the model a denial as its call's result, and the model's next turn corrects the call. The model's side is scripted. */
export const recoveredDenial: Scene = async (stage) => {
  await stage.api(ruleEndpoints.create, {
    body: {
      label: 'No home addresses in exports',
      verdict: 'deny',
      tool_name_glob: 'report.export',
      args_match: { clauses: [{ path: '$.fields[*]', op: 'eq', value: 'home_address' }] },
    },
  });
  const key = await stage.agent({ name: 'Delivery analyst', team: 'Data' });
  const agent = await agentFor(stage.runtime, stage.workspaceId, key.id);
  const context = { run_id: 'late-deliveries', agent_id: 'delivery-analyst' };
  const run = key.run(context);

  await run.say("Export last week's late deliveries.");
  for (const [turn, fields] of [[...FIELDS, 'home_address'], FIELDS].entries()) {
    await run.think(1900 + 140 * turn, 70);
    const call = { ...context, call_id: `call_${turn}`, tool_name: 'report.export', arguments: { fields } };
    const { allowed, decision_id } = await evaluate(agent, call, { surface: 'response' });
    if (allowed) await reportResult(agent, { decision_id, output: { rows: 37 }, latency_ms: 640 });
  }
  await run.think(2200, 90);
};
