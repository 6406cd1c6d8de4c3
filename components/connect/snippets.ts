import { hookEndpoint } from '@/lib/contracts/coding-agents';
import { connectEndpoints } from '@/lib/contracts/connect';
import { decisionEndpoints } from '@/lib/contracts/decisions';
import { CLOUD_SNIPPETS } from './cloud-snippets';
import { pythonSnippet } from './python-snippets';

const AUTHORIZATION = { Authorization: 'Bearer ${SLUICE_API_KEY}' };

function claudeCode(url: string): string {
  const hook = {
    type: 'http',
    url: url + hookEndpoint('claude-code').path,
    headers: AUTHORIZATION,
    allowedEnvVars: ['SLUICE_API_KEY'],
    onFailure: 'block',
  };
  const events = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'UserPromptSubmit'];
  const lines = events.map((event) => `    "${event}": [{"hooks": [${JSON.stringify(hook)}]}]`);
  return `{\n  "hooks": {\n${lines.join(',\n')}\n  }\n}`;
}

const packageAt = (url: string): string => url + connectEndpoints.clientPackage.path;

export const installCommands = (url: string): string => `npm install --global ${packageAt(url)}`;

/** From a file of the project's own, since a lock file would refuse the address once the server is upgraded. */
export const installSdk = (url: string): string => `curl -fO ${packageAt(url)}
npm install sluice@file:sluice-client.tgz`;

export const fleetCommand = (url: string): string => `sluice connect --managed --url ${url}`;

/** Each way in, for a Sluice at this address. All but the login read the key from `SLUICE_API_KEY`. */
export const SNIPPETS = {
  openai: (url: string) => `import OpenAI from 'openai';

const client = new OpenAI({ baseURL: '${url}/v1', apiKey: process.env.SLUICE_API_KEY });

const reply = await client.responses.create({ model: 'gpt-5-mini', input: 'Say hello.' });
console.log(reply.output_text);`,

  anthropic: (url: string) => `import Anthropic from '@anthropic-ai/sdk';

const client = new Anthropic({ baseURL: '${url}', apiKey: process.env.SLUICE_API_KEY });

const messages = [{ role: 'user', content: 'Say hello.' }];
const reply = await client.messages.create({ model: 'claude-haiku-4-5', max_tokens: 200, messages });
console.log(reply.content[0].text);`,

  sdk: (url: string) => `import { guard, Sluice } from 'sluice/sdk';

const run = new Sluice({ url: '${url}' }).run();
await run.message('user', 'Who is customer 7?');

const lookUp = guard(async ({ id }) => ({ id, name: 'Example Ltd' }), { sluice: run, name: 'crm.read' });
console.log(await lookUp({ id: 7 }));`,

  'coding-agents': (url: string) => `${installCommands(url)}
sluice login ${url}
sluice connect`,

  'claude-code': claudeCode,

  mcp: (url: string) =>
    JSON.stringify(
      { mcpServers: { sluice: { type: 'http', url: `${url}/api/v1/firewall/mcp`, headers: AUTHORIZATION } } },
      null,
      2,
    ),

  ...CLOUD_SNIPPETS,

  litellm: (url: string) => `guardrails:
  - guardrail_name: sluice
    litellm_params:
      guardrail: generic_guardrail_api
      mode: [pre_call, post_call]
      default_on: true
      api_base: ${url}/api/v1/firewall/litellm
      api_key: os.environ/SLUICE_API_KEY
      streaming_buffer_until_moderated: true
      timeout: 570
      extra_headers: [x-sluice-run-id, x-sluice-user-id, x-sluice-tenant-id]`,

  curl: (url: string) => `curl ${url}${decisionEndpoints.evaluate.path} \\
  -H "Authorization: Bearer $SLUICE_API_KEY" -H "Content-Type: application/json" \\
  -d '{"tool_name": "crm.read", "arguments": {"id": 7}, "run_id": "run_1"}'`,

  python: pythonSnippet,
} satisfies Record<string, (url: string) => string>;

export type WayId = keyof typeof SNIPPETS;
