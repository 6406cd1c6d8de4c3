import { onTestFinished } from 'vitest';
import { registerBilling } from './billing';
import { eventually, newWorkspace, type TestWorkspace } from './harness';
import { type MockAnswer, type MockRequest, startMockProvider } from './mock-provider/server';

/** The approval, once its review is recorded. */
export function reviewed(ws: TestWorkspace, { approval }: { approval: { id: string } }) {
  return eventually(async () => {
    const found = await ws.ok.get(`/firewall/approvals/${approval.id}`);
    if (!found.review) throw new Error('It has not been reviewed.');
    return found;
  });
}

interface Options {
  mode?: string;
  protocol?: 'openai' | 'anthropic' | 'gemini' | 'bedrock';
  provider?: object;
  server?: { url: string };
}

/** A workspace whose reviewer is a mock. */
export async function newReviewer(
  answer: MockAnswer | ((request: MockRequest) => MockAnswer | Promise<MockAnswer>),
  { mode = 'release', protocol = 'openai', provider, server }: Options = {},
) {
  const requests: MockRequest[] = [];
  const mock = await startMockProvider((request) => {
    requests.push(request);
    return typeof answer === 'function' ? answer(request) : answer;
  });
  onTestFinished(mock.close);
  const ws = await newWorkspace(server);
  await registerBilling(ws);
  const base_url = protocol === 'openai' ? `${mock.url}/v1` : mock.url;
  const prices = [{ model: '*', input_usd_per_mtok: 10, output_usd_per_mtok: 50 }];
  await ws.ok.post('/providers', {
    name: 'Mock',
    protocol,
    base_url,
    api_key: 'mock-key',
    models: ['judge*'],
    prices,
    ...provider,
  });
  await ws.ok.patch('/firewall/settings', { reviewer: { model: 'judge', mode } });
  return { ws, agent: await ws.newAgent(), requests };
}

/** An answer that waits to be given. */
export function later() {
  let give!: (answer: MockAnswer) => void;
  const answer = new Promise<MockAnswer>((resolve) => (give = resolve));
  return { answer: () => answer, give };
}
