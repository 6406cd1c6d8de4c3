import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { newCloud } from '@/test/clouds';
import { httpClient, needs } from '@/test/harness';
import { decideNext, newRelay } from '@/test/relay';
import { ensureEnvironment } from '../../scripts/checks/python-environments.js';
import { CLOUD_SNIPPETS } from './cloud-snippets';
import { SNIPPETS } from './snippets';

const ROOT = path.join(import.meta.dirname, '..', '..');
const DOCS_URL = 'http://127.0.0.1:3000';
const ALIASES = { 'sluice/sdk': './lib/sdk/index.ts', 'sluice/sdk/langchain': './lib/sdk/adapters/langchain.ts' };

function examplesIn(page, language = '\\w+') {
  const text = fs.readFileSync(path.join(ROOT, 'docs', page), 'utf8');
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)\\n\`\`\`$`, 'gm'))].map(([, code]) => code);
}

async function setUp(relay = newRelay()) {
  const { ws, agent } = await relay;
  await ws.ok.post('/firewall/tools', { tool_id: 'crm.read' });
  const env = { ...process.env, SLUICE_URL: ws.url, SLUICE_API_KEY: agent.key, no_proxy: '*', PYTHONPATH: 'python' };
  async function run(program, args, input = '') {
    const running = promisify(execFile)(program, args, { env, cwd: ROOT });
    running.child.stdin.on('error', () => undefined).end(input);
    return (await running).stdout.trim();
  }
  function node(contents) {
    const options = {
      bundle: true,
      write: false,
      format: 'esm',
      packages: 'external',
      alias: ALIASES,
      absWorkingDir: ROOT,
    };
    return run(
      process.execPath,
      ['--input-type=module'],
      buildSync({ ...options, stdin: { contents, resolveDir: ROOT } }).outputFiles[0].text,
    );
  }
  return { ws, agent, run, node };
}

test("the manual shows the Connect page's snippets, and they run", async () => {
  needs('curl', 'python');
  const { mcp, litellm, ...others } = SNIPPETS;
  const documented = Object.entries(others).flatMap(([way, snippet]) => (way in CLOUD_SNIPPETS ? [] : snippet));
  expect(examplesIn('litellm.md')).toContain(litellm('https://sluice.example.com'));
  expect(examplesIn('connect.md')).toEqual(expect.arrayContaining(documented.map((snippet) => snippet(DOCS_URL))));

  const { ws, agent, run, node } = await setUp();
  expect(await node(SNIPPETS.openai(ws.url))).toBe('Done.');
  expect(await node(SNIPPETS.anthropic(ws.url))).toBe('Done.');
  expect(await node(SNIPPETS.sdk(ws.url))).toContain('Example Ltd');
  expect(JSON.parse(await run('sh', ['-c', SNIPPETS.curl(ws.url)]))).toMatchObject({ allowed: true });

  const post = ({ url, headers }, body) =>
    httpClient(url).post('', body, {
      authorization: headers.Authorization.replace('${SLUICE_API_KEY}', agent.key),
      accept: 'application/json, text/event-stream',
    });
  const [hook] = JSON.parse(SNIPPETS['claude-code'](ws.url)).hooks.PreToolUse[0].hooks;
  expect(
    (await post(hook, { hook_event_name: 'PreToolUse', session_id: 's', tool_name: 'crm.read', tool_input: {} })).body,
  ).toEqual({});
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  expect(
    (await post(JSON.parse(mcp(ws.url)).mcpServers.sluice, { jsonrpc: '2.0', id: 1, method: 'initialize', params }))
      .status,
  ).toBe(200);

  const python = await ensureEnvironment('sdk');
  await ws.ok.patch('/firewall/tools/crm.read', { approval_policy: 'always' });
  const [printed] = await Promise.all([
    run(python, ['-c', SNIPPETS.python(ws.url)]),
    decideNext(ws, { decision: 'approve', arguments: { id: 8 } }),
  ]);
  expect(printed).toBe("{'id': 8, 'name': 'Example Ltd'}");
});

test.each([
  ['gemini', 'gemini'],
  ['azure', 'openai'],
  ['bedrock', 'bedrock'],
])('the snippet for %s runs', async (way, protocol) => {
  const { ws, node } = await setUp(newCloud(protocol));
  expect(await node(CLOUD_SNIPPETS[way](ws.url))).toBe('Done.');
});

test('the command hook passes on a denial, and exits with 2 when it gets no answer', async () => {
  needs('curl');
  const { ws, run } = await setUp();
  const command = examplesIn('connect.md', 'sh').find((code) => code.includes('exit 2'));
  const input = JSON.stringify({
    hook_event_name: 'PreToolUse',
    session_id: 's',
    tool_name: 'Bash',
    tool_input: { command: 'rm -rf /' },
  });
  expect(await run('sh', ['-c', command.replace(DOCS_URL, ws.url)], input)).toContain('"deny"');
  await expect(run('sh', ['-c', command.replace(DOCS_URL, `${ws.url}/api/missing`)], input)).rejects.toMatchObject({
    code: 2,
  });
});

test("the SDK's examples run", async () => {
  const { node } = await setUp();
  const printed = [];
  for (const example of examplesIn('sdk.md', 'js')) printed.push(await node(example));
  expect(printed).toEqual(['Refunded.', 'crm.read', '', '', '']);
});
