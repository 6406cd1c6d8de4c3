import { createOpenAI } from '@ai-sdk/openai';
import { AIMessage } from '@langchain/core/messages';
import { Agent, Runner, tool as agentTool, Usage } from '@openai/agents-core';
import { generateText, stepCountIs, tool as aiTool } from 'ai';
import { createAgent, createMiddleware, FakeToolCallingModel, tool as langchainTool } from 'langchain';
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

/** Each runs a model that makes the calls which `next` gives for each turn, and gives the conversation as the framework ends it. */
const FRAMEWORKS = {
  async 'Vercel AI SDK'(sluice, execute, next) {
    const mock = await startMockProvider(async () => ({ text: 'Working.', calls: await next() }));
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
    return (await generateText({ model, prompt, tools: guardAiTools(tools, { sluice }), stopWhen: stepCountIs(9) }))
      .response.messages;
  },

  async 'OpenAI Agents'(sluice, execute, next) {
    const done = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    async function getResponse() {
      const calls = (await next()).map(({ id, name, arguments: args }) => ({
        ...{ type: 'function_call', callId: id, name },
        arguments: JSON.stringify(args),
      }));
      return { usage: new Usage(), output: calls.length > 0 ? calls : [done] };
    }
    const model = { getResponse };
    const tools = NAMES.map((name) =>
      agentTool({ name, description: name, parameters: schema, execute: (args) => execute(name, args) }),
    );
    await sluice.message('user', prompt);
    const runner = new Runner({ tracingDisabled: true, modelProvider: { getModel: () => model } });
    return (await runner.run(new Agent({ name: 'Test', model, tools: guardAgentTools(tools, { sluice }) }), prompt))
      .history;
  },

  async LangChain(sluice, execute, next) {
    const wrapModelCall = async () =>
      new AIMessage({
        content: '',
        tool_calls: (await next()).map(({ arguments: args, ...call }) => ({ ...call, args })),
      });
    const middleware = [sluiceMiddleware({ sluice }), createMiddleware({ name: 'Script', wrapModelCall })];
    const tools = NAMES.map((name) => langchainTool((args) => execute(name, args), { name, schema }));
    const agent = createAgent({ model: new FakeToolCallingModel(), tools, middleware });
    return (await agent.invoke({ messages: [{ role: 'user', content: prompt }] })).messages;
  },
};

test.each(Object.keys(FRAMEWORKS))(
  '%s runs what is allowed or approved, tells the model of a denial, and lets it answer an approver',
  async (framework) => {
    const ws = await newWorkspace();
    await ws.ok.post('/firewall/tools/import', {
      tools: [{ tool_id: 'lookup' }, { tool_id: 'pay', risk_tier: 'financial' }],
    });
    const sluice = new Sluice({ url: ws.url, apiKey: (await ws.newAgent()).key }).run();
    const ran = {};
    const replies = (approval_id) => [
      { id: approval_id, name: 'sluice_reply', arguments: { approval_id, message: 'Rent.' } },
    ];
    const asked = decideNext(ws, { decision: 'clarify', comment: 'What for?' });
    const approved = asked.then(() => decideNext(ws, { decision: 'approve', arguments: { amount: 90 } }));
    const turns = [
      () => CALLS,
      () => replies('apr_other'),
      async () => replies((await asked).id),
      () => [{ ...CALLS[2], id: 'id_again' }],
    ];
    const conversation = await FRAMEWORKS[framework](
      sluice,
      (name, { amount }) => `${name} of ${(ran[name] = amount)}`,
      async () => (await turns.shift()?.()) ?? [],
    );
    expect((await approved).thread.map(({ text }) => text)).toEqual(['What for?', 'Rent.']);
    expect(ran).toEqual({ lookup: 900, pay: 90 });
    for (const told of [
      'Sluice blocked the call to wipe',
      'What for?\\nAnswer with sluice_reply',
      'No question of approval apr_other',
      'pay of 90"',
    ])
      expect(JSON.stringify(conversation)).toContain(told);
    expect(
      (await eventsOf(ws, 'type=decision&verdict=allow'))
        .map(({ call_id, result }) => [call_id, result.outcome])
        .sort(),
    ).toEqual([
      ['id_again', 'ok'],
      ['id_lookup', 'ok'],
    ]);
    expect(await eventsOf(ws, 'type=message')).toHaveLength(1);
  },
);
