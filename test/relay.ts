import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { onTestFinished } from 'vitest';
import { eventually, newWorkspace, type TestWorkspace } from './harness';
import { type MockAnswer, type MockRequest, startMockProvider } from './mock-provider/server';

export const PROVIDER_KEY = 'sk-provider-secret-0123456789';

type Line = MockAnswer | ((request: MockRequest) => MockAnswer | Promise<MockAnswer>);

const blocksOf = (messages: any[]) => messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));

/** The ids of the calls that a request holds and of those that it answers. */
function callsAndAnswers({ protocol, body }: MockRequest): [string[], string[]] {
  if (protocol === 'chat') {
    const calls = body.messages.flatMap((message) => message.tool_calls ?? []);
    return [calls.map(({ id }) => id), body.messages.flatMap((message) => message.tool_call_id ?? [])];
  }
  const parts = protocol === 'messages' ? blocksOf(body.messages) : Array.isArray(body.input) ? body.input : [];
  const ids = (pattern: RegExp) =>
    parts.filter(({ type }) => pattern.test(type)).map((part) => part.call_id ?? part.tool_use_id ?? part.id);
  return [ids(/^(tool_use|function_call)$/), ids(/^(tool_result|function_call_output)$/)];
}

/** The first approval that waits in the workspace, once there is one. */
export function nextApproval(ws: TestWorkspace) {
  return eventually(async () => {
    const [approval] = (await ws.ok.get('/firewall/approvals?state=pending')).items;
    if (!approval) throw new Error('No approval is pending.');
    return approval;
  });
}

export async function decideNext(ws: TestWorkspace, ruling: object = { decision: 'approve' }) {
  return ws.ok.post(`/firewall/approvals/${(await nextApproval(ws)).id}/decision`, ruling);
}

/** Events, oldest first. */
export async function eventsOf(ws: TestWorkspace, query: string): Promise<any[]> {
  return (await ws.ok.get(`/firewall/events?limit=1000&${query}`)).items.reverse();
}

export function clientsFor(
  url: string,
  apiKey: string,
  options: { maxRetries?: number; defaultHeaders?: Record<string, string> } = {},
) {
  return {
    openai: new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0, ...options }),
    anthropic: new Anthropic({ baseURL: url, apiKey, maxRetries: 0, ...options }),
  };
}

/** A workspace whose two providers are a mock that, like a real one, refuses a history with an unanswered call. */
export async function newRelay({
  key = {},
  provider = {},
  server,
}: { key?: object; provider?: object; server?: { url: string } } = {}) {
  const requests: MockRequest[] = [];
  const lines: Line[] = [];
  const stored = new Map<string, string[]>();
  const mock = await startMockProvider(async (request) => {
    requests.push(request);
    if (request.protocol) {
      const [calls, answers] = callsAndAnswers(request);
      const open = [...calls, ...(stored.get(request.body.previous_response_id) ?? [])].find(
        (id) => !answers.includes(id),
      );
      if (open) return { raw: { status: 400, body: { error: { message: `No output for the call ${open}.` } } } };
    }
    const line = lines.shift() ?? { text: 'Done.' };
    return {
      ...(typeof line === 'function' ? await line(request) : line),
      onRendered: ({ id, callIds }) => stored.set(id, callIds),
    };
  });
  onTestFinished(mock.close);

  const ws = await newWorkspace(server);
  await ws.allowUnknownTools();
  const common = { api_key: PROVIDER_KEY, ...provider };
  const providers = {
    openai: await ws.ok.post('/providers', {
      name: 'OpenAI',
      protocol: 'openai',
      base_url: `${mock.url}/v1`,
      ...common,
    }),
    anthropic: await ws.ok.post('/providers', {
      name: 'Anthropic',
      protocol: 'anthropic',
      base_url: mock.url,
      ...common,
    }),
  };
  const agent = await ws.newAgent({ ...key });
  return {
    ws,
    agent,
    mock,
    providers,
    requests,
    ...clientsFor(ws.url, agent.key),
    /** Queues the provider's next answers. */
    say: (...answers: Line[]) => void lines.push(...answers),
  };
}
