import { type Contender, medianMs, race } from '../measure';
import { ms, report, reportRates } from '../report';
import { startPortkey } from '../peers/portkey';
import { startUpstream } from '../peers/start-upstream';
import { type Bench, CALLS, install, newBench } from '../sluice';
import { makeText, RUN_SLOT } from '../workload';

const PATH = '/v1/chat/completions';
const parameters = { type: 'object', properties: { record: { type: 'string' }, query: { type: 'string' } } };
const TURN = {
  model: 'gpt-4o-mini',
  tools: ['crm_read', 'docs_read', 'tickets_update'].map((name) => ({
    type: 'function',
    function: { name, parameters },
  })),
};
const SYSTEM = { role: 'system', content: 'You help the support team with customer records.' };

async function assertToolCall({ url, headers, bodies }: Contender): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(bodies[0]),
  });
  const text = await response.text();
  if (!text.includes('"tool_calls":[')) throw new Error(`${url} did not deliver the tool call: ${text}`);
}

/** The time of one more turn, when the client sends the whole conversation again. */
function turnMs({ agent }: Bench, turns: number): Promise<number> {
  const messages: object[] = [SYSTEM];
  const addTurn = (): void => {
    const id = `call_${turns}_${messages.length}`;
    messages.push(
      { role: 'user', content: makeText(200, messages.length) },
      { role: 'assistant', tool_calls: [{ id, type: 'function', function: { name: 'crm_read', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: id, content: makeText(1000, messages.length + 1) },
    );
  };
  while (messages.length < turns * 3) addTurn();
  return medianMs(() => {
    addTurn();

    return agent.ok.post(PATH, { ...TURN, messages }, { 'x-sluice-run-id': `long-${turns}` });
  });
}

export async function relay(): Promise<void> {
  const base_url = `${await startUpstream('provider')}/v1`;
  const portkeyUrl = await startPortkey();
  const bench = await newBench(await (await install('postgres')).start());
  await bench.ws.ok.post('/providers', {
    name: 'Mock',
    protocol: 'openai',
    base_url,
    api_key: 'unused',
    models: ['*'],
  });

  for (const stream of [false, true]) {
    const bodies = CALLS.slice(0, 2000).map((call) => ({
      ...TURN,
      stream,
      messages: [SYSTEM, { role: 'user', content: `Find ${call.arguments.query}` }],
    }));
    const portkey = {
      url: portkeyUrl + PATH,
      bodies,
      headers: { authorization: 'Bearer unused', 'x-portkey-provider': 'openai', 'x-portkey-custom-host': base_url },
    };
    const sluice = bench.target(PATH, bodies, { headers: { 'x-sluice-run-id': RUN_SLOT } });
    for (const contender of [portkey, sluice]) await assertToolCall(contender);
    const rates = await race({ portkey, sluice });
    reportRates(
      `Relay, a tool call judged and logged${stream ? ', streamed' : ''}`,
      rates.sluice.rate,
      'Portkey forwarding',
      rates.portkey.rate,
    );
  }
  const [short, long] = [await turnMs(bench, 50), await turnMs(bench, 500)];
  report('Relay, a turn of a 500-turn conversation', ms(long), `of a 50-turn one ${ms(short)}`, long / short);
}
