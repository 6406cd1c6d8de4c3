import { onTestFinished } from 'vitest';
import { newWorkspace } from './harness';
import { bedrockAnswer } from './mock-provider/bedrock';
import { geminiAnswer } from './mock-provider/gemini';
import { renderTurn } from './mock-provider/replies';
import { type MockAnswer, type MockRequest, startMockProvider } from './mock-provider/server';
import { PROVIDER_KEY } from './relay';

/** Azure's paths are not the mock's own. */
function azureAnswer({ path, body }: MockRequest, turn: MockAnswer): MockAnswer {
  const reply = renderTurn(path.includes('/responses') ? 'responses' : 'chat', turn, body);
  const streamed = { headers: { 'content-type': 'text/event-stream' }, body: reply.frames().join('') };
  return { raw: body.stream ? streamed : { body: reply.body } };
}

const ANSWERS = { gemini: geminiAnswer, bedrock: bedrockAnswer, openai: azureAnswer };

type Line = MockAnswer | ((request: MockRequest) => MockAnswer);

/** A workspace whose one provider is a mock of a cloud, at `path`. It denies the tool `wipe` and holds `pay`. */
export async function newCloud(protocol: keyof typeof ANSWERS, { path = '', provider = {}, key = {} } = {}) {
  const requests: MockRequest[] = [];
  const lines: Line[] = [];
  const mock = await startMockProvider((request) => {
    requests.push(request);
    const line = lines.shift() ?? { text: 'Done.' };
    const turn = typeof line === 'function' ? line(request) : line;
    return turn.raw ? turn : ANSWERS[protocol](request, turn);
  });
  onTestFinished(mock.close);
  const ws = await newWorkspace();
  const fields = { name: 'Cloud', protocol, base_url: mock.url + path, api_key: PROVIDER_KEY, ...provider };
  const [{ id }, agent] = await Promise.all([
    ws.ok.post('/providers', fields),
    ws.newAgent({ on_deny: 'reply', ...key }),
    ws.allowUnknownTools(),
    ws.ok.post('/firewall/rules', { label: 'No wiping', verdict: 'deny', tool_name_glob: 'wipe' }),
    ws.ok.post('/firewall/rules', { label: 'Payments', verdict: 'pending_approval', tool_name_glob: 'pay' }),
  ]);
  return {
    ws,
    agent,
    mock,
    requests,
    providerPath: `/providers/${id}`,
    /** Queues the provider's next answers. */
    say: (...answers: Line[]) => void lines.push(...answers),
  };
}
