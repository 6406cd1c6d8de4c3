// Agents within agents, run by the real Python frameworks against a scripted model.
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newWorkspace, startServer } from '../harness';
import { geminiAnswer } from '../mock-provider/gemini';
import { startMockProvider } from '../mock-provider/server';
import { eventsOf } from '../relay';
import { shell } from './python-shell';

const CASES = [
  ...['openai_agents', 'langchain', 'langchain_async', 'langgraph_async', 'pydantic_ai', 'crewai'],
  ...['adk_agent_tool', 'adk_single_turn', 'adk_workflow'],
];

/** Each agent calls its one tool, and then ends. */
function turnFor({ tools, ...rest }) {
  const offered = JSON.stringify(tools) ?? '';
  const [name] = /research|look_up/.exec(offered) ?? [];
  if (!name || /"role":"tool"|function_call_output|functionResponse/.test(JSON.stringify(rest)))
    return { text: 'A model wrote this.' };
  const field = offered.includes('"input"') ? 'input' : 'request';
  return { calls: [{ name, arguments: name === 'research' ? { [field]: 'A model asks.' } : {} }] };
}

async function runCase(server: { url: string }, model: { url: string }, name: string) {
  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  await shell(name === 'crewai' ? name : 'frameworks', `exec python "$PROGRAM" ${name}`, {
    PROGRAM: path.resolve('test/clients/nested_agents.py'),
    PYTHONPATH: path.resolve('python'),
    SLUICE_URL: server.url,
    SLUICE_API_KEY: (await ws.newAgent({ scopes: ['tool:*'] })).key,
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_API_KEY: 'none',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GOOGLE_API_KEY: 'none',
  });
  const calls = await eventsOf(ws, 'type=decision');
  const ran = { run_id: calls[0]?.run_id, result: { outcome: 'ok' } };
  expect.soft(calls, name).toMatchObject(['research', 'look_up'].map((tool_name) => ({ tool_name, ...ran })));
  expect.soft(await eventsOf(ws, 'type=message'), name).toHaveLength(1);
}

test("an inner agent's calls are in the outer one's run, and its prompt is not the user's words", async () => {
  const server = await startServer();
  const model = await startMockProvider((request) =>
    request.path.includes('/models/') ? geminiAnswer(request, turnFor(request.body)) : turnFor(request.body),
  );
  onTestFinished(model.close);
  await Promise.all(
    CASES.map((name) => runCase(server, model, name).catch((error) => expect.soft(error.message, name).toBe(''))),
  );
});
