import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { needs, newWorkspace } from './harness';
import { geminiAnswer } from './mock-provider/gemini';
import { startMockProvider } from './mock-provider/server';

test.each([
  ['access', /"invitation_url":"http.*"key":"sk-sluice-/],
  ['anomalies', /"snoozed_until":null/],
  ['clouds', /Hello\./],
  ['console', /"tool_name":"unregistered"/],
  ['relay', /Hello\./],
])('the example that opens docs/%s.md works as shown', async (page, answer) => {
  needs('curl');
  const hello = { text: 'Hello.' };
  const script = (request) => (request.protocol ? hello : geminiAnswer(request, hello));
  const [ws, provider] = await Promise.all([newWorkspace(), startMockProvider(script)]);
  onTestFinished(provider.close);
  const agent = await ws.newAgent();
  await agent.evaluate('unregistered');
  const [, example] = /```sh\n([^`]+)```/.exec(fs.readFileSync(`docs/${page}.md`, 'utf8'));
  const commands = example.replace(/"api_key": "(?:sk-|AIza)…"/, `"base_url": "${provider.url}/v1"`);
  // Without the mock, the example would call the real provider.
  expect(commands.includes(provider.url)).toBe(commands.includes('/providers'));
  const env = { ...process.env, SLUICE_URL: ws.url, SLUICE_TOKEN: ws.token, SLUICE_API_KEY: agent.key, no_proxy: '*' };
  expect((await promisify(execFile)('sh', ['-ec', commands], { env })).stdout).toMatch(answer);
});
