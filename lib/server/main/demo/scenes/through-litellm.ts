import { litellmEndpoint } from '@/lib/contracts/litellm';
import type { Scene } from '../stage';

/** What a company's LiteLLM proxy asks its guardrail when an agent calls a tool that nobody registered. */
export const throughLitellm: Scene = async (stage) => {
  const agent = await stage.agent({ name: 'LiteLLM proxy', scopes: ['tool:*'] });
  const turn = {
    litellm_call_id: 'demo-turn',
    model: 'demo-model',
    request_headers: { 'x-litellm-session-id': 'tidy-the-wiki' },
    request_data: { user_api_key_alias: 'wiki-assistant' },
  };
  const scans = [
    { input_type: 'request', structured_messages: [{ role: 'user', content: 'Tidy up the onboarding pages.' }] },
    {
      input_type: 'response',
      tool_calls: [{ id: 'call_0', function: { name: 'wiki_delete_space', arguments: '{"space":"onboarding"}' } }],
    },
  ];
  for (const scan of scans)
    await agent.send(litellmEndpoint.path, { method: 'POST', body: JSON.stringify({ ...turn, ...scan }) });
};
