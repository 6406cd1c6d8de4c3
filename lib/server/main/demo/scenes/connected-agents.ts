import { hookEndpoint, templateEndpoint } from '@/lib/contracts/coding-agents';
import { memberTemplateEndpoints } from '@/lib/contracts/login';
import { type NewProvider, providerEndpoints } from '@/lib/contracts/providers';
import { agentFor } from '@/lib/server/decision/gateway/agent';
import { evaluate } from '@/lib/server/decision/gateway/evaluate';
import { admitModelCall } from '@/lib/server/decision/gateway/model-calls';
import { judgeOffers } from '@/lib/server/decision/gateway/offers';
import { reportResult } from '@/lib/server/decision/gateway/results';
import type { Scene, Stage } from '../stage';

const OVERLOADED = { error: 'rate_limit_exceeded (HTTP 429)', latency_ms: 90, cost_usd: 0 };

/** Dollars for a million tokens in and out. The house model has no price. */
const RATES: Record<string, { input: number; output: number }> = {
  'gpt-5-mini': { input: 0.25, output: 2 },
  'gpt-5': { input: 1.25, output: 10 },
};

const TURNS = [
  { model: 'gpt-5-mini', tool: 'orders_search', arguments: { status: 'delayed' } },
  { model: 'gpt-5-mini', tool: 'shipment_status', arguments: { order: 'A-1042' } },
  { model: 'house-classifier-v2' },
  { model: 'gpt-5', tool: 'refund_order', arguments: { order: 'A-1042', amount: 18 } },
];

/** An agent in production, observed through the relay. The demo has no network, so the model's side is scripted. */
async function observedAgent(stage: Stage): Promise<void> {
  const prices = [{ model: 'demo-model', input_usd_per_mtok: 3, output_usd_per_mtok: 15 }];
  await stage.api(providerEndpoints.create, {
    body: { name: 'Example provider', protocol: 'openai', base_url: 'https://models.example.com/v1', prices },
  });
  const gateway = 'https://gateway.example.com';
  const clouds: NewProvider[] = [
    {
      name: 'Azure OpenAI',
      protocol: 'openai',
      base_url: `${gateway}/openai?api-version=2024-10-21`,
      models: ['eu-*'],
    },
    {
      name: 'Vertex AI',
      protocol: 'gemini',
      base_url: `${gateway}/v1/projects/shop/locations/europe-west4`,
      models: ['gemini-*'],
    },
    { name: 'Bedrock', protocol: 'bedrock', base_url: `${gateway}/bedrock`, models: ['eu.anthropic.*'] },
  ];
  for (const cloud of clouds)
    await stage.api(providerEndpoints.create, { body: { ...cloud, headers: { 'X-Team': 'orders' } } });
  const { id } = await stage.agent({ name: 'Orders assistant', mode: 'observe', scopes: ['model:chat'] });
  const agent = await agentFor(stage.runtime, stage.workspaceId, id);

  const offered = [...TURNS.flatMap(({ tool }) => tool ?? []), 'cancel_order'].map((name) => ({ name }));
  await judgeOffers(agent, offered, { run_id: 'delayed-orders', agent_id: 'orders' }, 'inbound');

  for (const [turn, { model, tool, arguments: args }] of TURNS.entries()) {
    const context = {
      run_id: 'delayed-orders',
      agent_id: 'orders',
      agent_version: '2.4.0',
      prompt_version: '17',
      model,
    };
    const usage = { input_tokens: 2400 + 900 * turn, output_tokens: 160 };
    const rate = RATES[model];
    const cost_usd = rate && (usage.input_tokens * rate.input + usage.output_tokens * rate.output) / 1e6;
    const admit = async (): Promise<string> =>
      (await admitModelCall(agent, { ...context, scope: 'model:chat', turn: true, cost_usd })).decision_id;
    const retries = turn === 1 ? 1 : undefined;
    if (retries) await reportResult(agent, { decision_id: await admit(), ...OVERLOADED });
    await reportResult(agent, { decision_id: await admit(), latency_ms: 1800, retries, cost_usd, usage });
    if (tool)
      await evaluate(
        agent,
        { ...context, call_id: `call_${turn}`, tool_name: tool, arguments: args },
        { surface: 'response' },
      );
  }
}

/** An ordinary coding session, with a script and an edit that the hook denies. */
async function codingSession(stage: Stage): Promise<void> {
  const { policy_id, scopes } = await stage.api(templateEndpoint('claude-code'));
  await stage.api(memberTemplateEndpoints.open, { body: { name: 'Coding agents', policy_id, scopes } });
  const agent = await stage.agent({ name: 'Claude Code', policy_id, scopes });
  const hook = (hook_event_name: string, fields: object): Promise<Response> =>
    agent.send(hookEndpoint('claude-code').path, {
      method: 'POST',
      body: JSON.stringify({ hook_event_name, session_id: 'fix-rounding', cwd: '/home/dev/shop', ...fields }),
    });
  await hook('UserPromptSubmit', { prompt: 'Fix the rounding of invoice totals.' });
  const uses = {
    Grep: { pattern: 'roundTotal' },
    Read: { file_path: 'src/totals.ts' },
    Edit: { file_path: 'src/totals.ts', old_string: 'Math.floor', new_string: 'Math.round' },
    Bash: { command: 'npm test' },
    Write: { file_path: 'reset.sh', content: 'cd ..\nrm -rf *\n' },
  };
  for (const [tool_name, tool_input] of Object.entries(uses)) {
    await hook('PreToolUse', { tool_name, tool_input });
    await hook('PostToolUse', { tool_name, tool_input, tool_response: 'ok' });
  }
  await hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'sh reset.sh' } });
  await hook('PreToolUse', { tool_name: 'Write', tool_input: { file_path: '.claude/settings.json', content: '{}' } });

  // The same key and policy govern Codex.
  await agent.send(hookEndpoint('codex').path, {
    method: 'POST',
    body: JSON.stringify({
      ...{
        hook_event_name: 'PreToolUse',
        session_id: 'speed-up-tests',
        cwd: '/home/dev/shop',
        tool_name: 'apply_patch',
      },
      tool_input: { command: '*** Begin Patch\n*** Delete File: .codex/hooks.json\n*** End Patch' },
    }),
  });
}

export const connectedAgents: Scene = async (stage) => {
  await observedAgent(stage);
  await codingSession(stage);
};
