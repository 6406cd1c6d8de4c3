import { createOpenAI } from '@ai-sdk/openai';
import { Agent, Runner, tool as agentTool, Usage } from '@openai/agents-core';
import { generateText, stepCountIs, tool as aiTool } from 'ai';
import { createAgent, FakeToolCallingModel, tool as langchainTool } from 'langchain';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { newWorkspace } from '@/test/harness';
import { startMockProvider } from '@/test/mock-provider/server';
import { decideNext, eventsOf } from '@/test/relay';
import { guardAgentTools, guardAiTools, Sluice } from '..';
import { sluiceMiddleware } from './langchain';

const NAMES = ['lookup', 'wipe', 'pay'];
const CALLS = NAMES.map((name) => ({ id: `id_${name}`, name, arguments: { amount: 900 } }));
const schema = z.object({ amount: z.number() });
const prompt = 'Settle the bill.';

/** Each runs a model that calls all three tools, and gives the conversation as the framework ends it. */
const FRAMEWORKS = {
  async 'Vercel AI SDK'(sluice, execute) {
    const turns = [{ calls: CALLS }, { text: 'Done.' }];
    const mock = await startMockProvider(() => turns.shift());
    onTestFinished(mock.close);
    const tools = Object.fromEntries(
      NAMES.map((name) => [
        name,
        aiTool({
          inputSchema: schema,
          async *execute(args) {
            yield execute(name, args);
          },
        }),
      ]),
    );
    const model = createOpenAI({ baseURL: `${mock.url}/v1`, apiKey: 'unused' }).chat('any');
    return (await generateText({ model, prompt, tools: guardAiTools(tools, { sluice }), stopWhen: stepCountIs(3) }))
      .response.messages;
  },

  async 'OpenAI Agents'(sluice, execute) {
    const turns = [
      CALLS.map(({ id, name, arguments: args }) => ({
        type: 'function_call',
        callId: id,
        name,
        arguments: JSON.stringify(args),
      })),
      [{ type: 'message', role: 'assistant', status: 'completed', content: [{ type: 'output_text', text: 'Done.' }] }],
    ];
    const model = { getResponse: async () => ({ usage: new Usage(), output: turns.shift() }) };
    const tools = NAMES.map((name) =>
      agentTool({ name, description: name, parameters: schema, execute: (args) => execute(name, args) }),
    );
    await sluice.message('user', prompt);
    const runner = new Runner({ tracingDisabled: true, modelProvider: { getModel: () => model } });
    return (await runner.run(new Agent({ name: 'Test', model, tools: guardAgentTools(tools, { sluice }) }), prompt))
      .history;
  },

  async LangChain(sluice, execute) {
    const model = new FakeToolCallingModel({
      toolCalls: [CALLS.map(({ id, name, arguments: args }) => ({ id, name, args })), []],
    });
    const tools = NAMES.map((name) => langchainTool((args) => execute(name, args), { name, schema }));
    const agent = createAgent({ model, tools, middleware: [sluiceMiddleware({ sluice })] });
    return (await agent.invoke({ messages: [{ role: 'user', content: prompt }] })).messages;
  },
};

test.each(Object.keys(FRAMEWORKS))(
  '%s runs what is allowed or approved, and tells the model of a denial',
  async (framework) => {
    const ws = await newWorkspace();
    await ws.ok.post('/firewall/tools/import', {
      tools: [{ tool_id: 'lookup' }, { tool_id: 'pay', risk_tier: 'financial' }],
    });
    const sluice = new Sluice({ url: ws.url, apiKey: (await ws.newAgent()).key }).run();
    const ran = {};
    const [conversation] = await Promise.all([
      FRAMEWORKS[framework](sluice, (name, { amount }) => `${name} of ${(ran[name] = amount)}`),
      decideNext(ws, { decision: 'approve', arguments: { amount: 90 } }),
    ]);
    expect(ran).toEqual({ lookup: 900, pay: 90 });
    for (const told of ['Sluice blocked the call to wipe', 'pay of 90"'])
      expect(JSON.stringify(conversation)).toContain(told);
    expect(
      (await eventsOf(ws, 'type=decision&verdict=allow'))
        .map(({ call_id, result }) => [call_id, result.outcome])
        .sort(),
    ).toEqual([
      ['id_lookup', 'ok'],
      ['id_pay', 'ok'],
    ]);
    expect(await eventsOf(ws, 'type=message')).toHaveLength(1);
  },
);
