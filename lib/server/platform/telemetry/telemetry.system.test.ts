import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, inject, test } from 'vitest';
import { freePort } from '@/test/free-port';
import { httpClient, runCli, startServer } from '@/test/harness';
import { addServer, connect, connectOver, ERAS, SERVERS, startUpstream, tool } from '@/test/mcp';
import { newRelay } from '@/test/relay';
import { startCollector } from '@/test/span-collector';
import { workspaceWithAgent } from '@/test/system/scenario';

const SLUICE_METRICS_TOKEN = 'metrics-token-0123456789abcdef';
const NO_DELETES = { label: 'no deletes', verdict: 'deny', tool_name_glob: 'crm.delete' };

test('metrics need their own token, count decisions, and hold nothing that a caller chose', async () => {
  const server = await startServer({ env: { SLUICE_METRICS_TOKEN } });
  const { ws, agent } = await workspaceWithAgent(server, NO_DELETES);
  for (const tool of ['crm.delete', 'crm.delete', 'crm.read']) await agent.evaluate(tool);
  await ws.get('/firewall/runs/invented-run');

  for (const token of [undefined, 'wrong', ws.token, agent.key]) {
    expect((await httpClient(server.url, token).get('/api/metrics')).status).toBe(401);
  }
  const metrics = await httpClient(server.url, SLUICE_METRICS_TOKEN).ok.get('/api/metrics');
  expect(metrics).toContain('sluice_decisions_total{kind="tool",surface="api",verdict="deny",reason_code="rule"} 2');
  expect(metrics).toContain('_seconds_count{method="POST",route="/api/v1/firewall/evaluate",status="200"} 3');
  expect(metrics).toContain('route="/api/metrics",status="401"} 4');
  expect(metrics).toMatch(/^process_resident_memory_bytes \d+/m);
  expect(metrics).not.toMatch(/invented-run|crm\./);

  await server.restart({ env: { SLUICE_METRICS_TOKEN: undefined } });
  expect((await httpClient(server.url).get('/api/metrics')).status).toBe(401);
});

test("each surface's spans join its caller's trace, hold no arguments, and are flushed at shutdown", async () => {
  const collector = await startCollector();
  // This sampler keeps only what descends from a sampled caller.
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_TRACES_SAMPLER: 'parentbased_always_off' };
  const server = await startServer({ env });
  const { ws, agent, openai, say } = await newRelay({ server });
  const upstream = await startUpstream([tool('read'), tool('delete')]);
  await addServer(ws, 'crm', upstream.url);
  await ws.ok.post('/firewall/rules', NO_DELETES);
  const CALLER = 'b7ad6b7169203331';
  const from = (digit: string) => ({ traceparent: `00-${digit.repeat(32)}-${CALLER}-01` });
  const args = { customer: 'private-value' };

  const denied = await agent.ok.post('/evaluate', { tool_name: 'crm.delete', arguments: args }, from('1'));
  await agent.evaluate('unsampled.tool');
  const event = { hook_event_name: 'PreToolUse', session_id: 's', cwd: '/repo', tool_name: 'Glob', tool_input: args };
  const login = { SLUICE_URL: server.url, SLUICE_API_KEY: agent.key };
  await runCli(['hook', 'claude-code'], {
    env: { ...login, TRACEPARENT: from('2').traceparent },
    input: JSON.stringify(event),
  });
  const wrap = [
    inject('setup').cli,
    'mcp',
    'wrap',
    '--name',
    'local',
    '--',
    process.execPath,
    'test/mcp/probe-server.js',
  ];
  const wrapped = await connectOver(
    new StdioClientTransport({ command: process.execPath, args: wrap, env: login, stderr: 'ignore' }),
    'legacy',
  );
  await wrapped.names();
  await ws.ok.post(`${SERVERS}/${(await ws.ok.get(SERVERS)).items.find(({ name }) => name === 'local').id}/approve`, {
    tools: 'all',
  });
  const [local] = await wrapped.names();
  await ws.ok.post('/firewall/rules', { ...NO_DELETES, label: 'nothing local', tool_name_glob: 'local.*' });
  await wrapped.callTool({ name: local, arguments: args, _meta: from('a') });
  say({ text: 'Looking.', calls: [{ name: 'lookup', arguments: args }], usage: { input: 11, output: 7 } });
  const tools = [{ type: 'function' as const, function: { name: 'lookup' } }];
  const asked = { model: 'gpt-4o', messages: [{ role: 'user' as const, content: 'private-value' }], tools };
  await openai.chat.completions.stream(asked, { headers: from('3') }).finalChatCompletion();
  const digits = { legacy: ['4', '5', '6'], modern: ['7', '8', '9'] };
  for (const era of ERAS) {
    const [inHeader, inMeta, another] = digits[era];
    const client = await connect(server, agent, { era, server: 'crm', headers: from(inHeader) });
    await client.callTool({ name: 'read', arguments: args, _meta: from(inMeta) });
    await client.callTool({ name: 'delete', arguments: args });
    await (await connect(server, agent, { era, server: 'crm', headers: from(another) })).call('read');
  }
  expect(await server.stop()).toBe(0);

  const spans = collector.spans();
  const find = (digit, name) => spans.find((span) => span.trace === digit.repeat(32) && span.name === name);
  const request = find('1', 'POST /api/v1/firewall/evaluate');
  expect(request).toMatchObject({ kind: 'server', parent: CALLER });
  expect(find('1', 'execute_tool crm.delete')).toMatchObject({
    kind: 'internal',
    parent: request.id,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': 'crm.delete',
      'sluice.decision_id': denied.decision_id,
      'sluice.verdict': 'deny',
      'error.type': 'denied',
    },
  });
  expect(find('2', 'execute_tool Glob').parent).toBe(find('2', 'POST /api/v1/firewall/hooks/claude-code').id);
  expect(find('a', `execute_tool local.${local}`).attributes).toMatchObject({ 'sluice.surface': 'mcp' });
  const relayed = find('3', 'POST /v1/chat/completions');
  expect(find('3', 'execute_tool lookup').parent).toBe(relayed.id);
  expect(find('3', 'chat gpt-4o')).toMatchObject({
    kind: 'client',
    parent: relayed.id,
    attributes: { 'gen_ai.provider.name': 'openai', 'gen_ai.usage.input_tokens': 11, 'gen_ai.usage.output_tokens': 7 },
  });
  for (const [inHeader, inMeta, another] of Object.values(digits)) {
    const call = find(inMeta, 'tools/call read');
    expect(call).toMatchObject({
      kind: 'server',
      parent: CALLER,
      links: [inHeader.repeat(32)],
      attributes: {
        'mcp.method.name': 'tools/call',
        'mcp.protocol.version': expect.stringMatching(/^20/),
        'gen_ai.tool.name': 'read',
        'sluice.verdict': expect.any(String),
      },
    });
    expect(JSON.stringify(upstream.calls)).toContain(`00-${call.trace}-${call.id}-01`);
    expect(find(inHeader, 'tools/call delete').attributes).toMatchObject({
      'error.type': 'tool_error',
      'sluice.verdict': 'deny',
    });
    expect(find(another, 'tools/call read')).toBeDefined();
  }
  expect(collector.text()).not.toMatch(/private-value|unsampled\.tool/);
});

test('a collector that is down costs no decision and no clean exit', async () => {
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await freePort()}`,
    OTEL_EXPORTER_OTLP_TIMEOUT: '500',
  };
  const server = await startServer({ env });
  const { agent } = await workspaceWithAgent(server);
  expect((await agent.evaluate('crm.read')).allowed).toBe(true);
  expect(await server.stop()).toBe(0);
  expect(server.logs()).toContain('could not export spans');
});
