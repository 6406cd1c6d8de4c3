// Connect's own snippets, run by the real Python frameworks against a scripted model.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { FRAMEWORKS } from '@/components/connect/framework-snippets';
import { installPythonSdk } from '@/components/connect/python-snippets';
import { eventually, newWorkspace, startServer } from '../harness';
import { geminiAnswer } from '../mock-provider/gemini';
import { startMockProvider } from '../mock-provider/server';
import { eventsOf } from '../relay';
import { shell } from './python-shell';

const APPROVAL_DELAY_MS = 90_000;

const environmentOf = (id: string) => (id === 'crewai' ? id : 'frameworks');
const calling = (name: string, args: Record<string, unknown>) => ({ calls: [{ name, arguments: args }] });

/** Takes each step only once it has heard how the last one went. */
function turnAfter(heard: string) {
  const refund = calling('refund_order', { order: 1042, amount: 40 });
  if (heard.includes('Refunded 30')) return { text: 'All settled.' };
  if (heard.includes('The approver has your answer')) return refund;
  const [, approval_id] = /\((apr_\w+)\) and has not run\. The approver asks: Why\?/.exec(heard) ?? [];
  if (approval_id) return calling('sluice_reply', { approval_id, message: 'It broke.' });
  if (heard.includes('Sluice blocked')) return refund;
  return calling(heard.includes('cost $40') ? 'delete_order' : 'get_order', { order: 1042 });
}

async function finishRun(server: { url: string }, id: string, way: 'relay' | 'sdk') {
  const framework = FRAMEWORKS[id];
  const ws = await newWorkspace(server);
  const model = await startMockProvider((request) => {
    const turn = turnAfter(JSON.stringify(request.body));
    return request.path.includes('/models/') ? geminiAnswer(request, turn) : turn;
  });
  onTestFinished(model.close);
  const base_url = framework.protocol === 'openai' ? `${model.url}/v1` : model.url;
  if (way === 'relay')
    await ws.ok.post('/providers', { name: 'Model', protocol: framework.protocol, base_url, api_key: 'none' });
  const { key } = await ws.newAgent({ scopes: way === 'relay' ? ['model:chat', 'tool:*'] : ['tool:*'] });
  // The third tool stays unregistered, and so is denied.
  const tools = [
    { tool_id: 'get_order', risk_tier: 'read_only' },
    { tool_id: 'refund_order', risk_tier: 'financial' },
  ];
  await ws.ok.post('/connect', { tools });

  async function decide(ruling: object, delayMs = 0) {
    const pending = async () => (await ws.ok.get('/firewall/approvals?state=pending')).items[0] ?? false;
    const { id } = await eventually(pending, { timeoutMs: 500_000 });
    await sleep(delayMs);
    return ws.ok.post(`/firewall/approvals/${id}/decision`, ruling);
  }
  async function approve() {
    if (way === 'sdk') await decide({ decision: 'clarify', comment: 'Why?' });
    return decide({ decision: 'approve', arguments: { order: 1042, amount: 30 } }, APPROVAL_DELAY_MS);
  }
  const ownModel = {
    OPENAI_BASE_URL: base_url,
    OPENAI_API_KEY: 'none',
    GOOGLE_GEMINI_BASE_URL: base_url,
    GOOGLE_API_KEY: 'none',
  };
  const env = { SLUICE_API_KEY: key, SNIPPET: framework[way](ws.url), ...(way === 'sdk' && ownModel) };
  const ran = shell(environmentOf(id), 'exec python -c "$SNIPPET"', env);
  const [, approval] = await Promise.all([expect(ran).resolves.toContain('All settled.'), approve()]);

  expect((await ws.ok.get('/firewall/approvals')).items).toMatchObject([{ state: 'used' }]);
  const calls = await eventsOf(ws, `type=decision&surface=${way === 'sdk' ? 'api' : 'response'}`);
  expect(calls.filter(({ verdict }) => verdict !== 'pending_approval')).toMatchObject([
    { tool_name: 'get_order', verdict: 'allow', result: { outcome: 'ok' } },
    { tool_name: 'delete_order', verdict: 'deny' },
    { tool_name: 'refund_order', verdict: 'allow', result: { outcome: 'ok' } },
  ]);
  const [{ run_id }] = calls;
  expect(calls.map((call) => call.run_id)).toEqual(calls.map(() => run_id));
  if (way === 'relay') return;
  expect(approval.thread.map(({ text }) => text)).toEqual(['Why?', 'It broke.']);
  expect(await eventsOf(ws, 'type=message')).toMatchObject([{ run_id }]);
}

test('each framework runs an allowed call, recovers from a denial and waits for a late approval, both ways', async () => {
  const server = await startServer();
  await Promise.all(
    ['frameworks', 'crewai'].map((environment) => {
      const packages = Object.entries(FRAMEWORKS).flatMap(([id, { packages }]) =>
        environmentOf(id) === environment ? packages : [],
      );
      const commands = [
        'pip uninstall --yes sluice-client',
        `pip install ${packages.join(' ')}`,
        installPythonSdk(server.url),
      ];
      return shell(environment, commands.join('\n'), { PIP_DISABLE_PIP_VERSION_CHECK: '1', PIP_REQUIRE_VIRTUALENV: '1' });
    }),
  );
  // Side by side, so that the approver's delay passes once.
  const runs = Object.keys(FRAMEWORKS).flatMap((id) =>
    (['relay', 'sdk'] as const).map((way) =>
      finishRun(server, id, way).catch((error) =>
        expect.soft(`${error.message} ${error.cause?.stderr ?? JSON.stringify(error.actual)}`, `${id} by ${way}`).toBe(''),
      ),
    ),
  );
  await Promise.all(runs);
});
