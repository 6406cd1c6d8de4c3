import { addProvider, newCoder, newSession, prepareTurns } from '../coder';
import { PROTOCOLS, requestsOf } from '../inputs/protocols';
import { times } from '../inputs/random';
import { alternate, median, race, timed } from '../measure';
import { startPortkey } from '../peers/portkey';
import { startUpstream } from '../peers/start-upstream';
import type { Address } from '../post';
import { atLeast, reportRates, size } from '../report';
import { isWanted } from '../session';
import { CALLS, install, newBench, type Server } from '../sluice';
import { RUN_SLOT } from '../workload';

const [CHAT, MESSAGES] = [PROTOCOLS['Chat Completions'], PROTOCOLS['Anthropic Messages']];
const PEER = 'Portkey forwarding';

const parameters = { type: 'object', properties: { record: { type: 'string' }, query: { type: 'string' } } };
const TURN = {
  model: CHAT.provider.model,
  tools: ['crm_read', 'docs_read', 'tickets_update'].map((name) => ({
    type: 'function',
    function: { name, parameters },
  })),
};
const SYSTEM = { role: 'system', content: 'You help the support team with customer records.' };

/** Each session grows from 80 KB to over 300 KB. There are enough of them to keep either relay busy. */
const CODING = { sessions: 16, turns: 40, resultLength: 5500 };

const portkeyHeaders = (provider: string, upstream: string): Record<string, string> => ({
  authorization: 'Bearer unused',
  'x-portkey-provider': provider,
  'x-portkey-custom-host': `${upstream}/v1`,
});

async function shortTurns(server: Server, portkeyUrl: string, upstream: string): Promise<void> {
  const bench = await newBench(server);
  await addProvider(bench, upstream, CHAT);
  for (const stream of [false, true]) {
    const work = `Relay, a tool call judged and logged, ${stream ? 'streamed' : 'plain'}`;
    if (!isWanted(work)) continue;
    const bodies = CALLS.slice(0, 2000).map((call) => ({
      ...TURN,
      stream,
      messages: [SYSTEM, { role: 'user', content: `Find ${call.arguments.query}` }],
    }));
    const expected = '"tool_calls":[';
    const rates = await race({
      portkey: { url: portkeyUrl + CHAT.path, bodies, headers: portkeyHeaders('openai', upstream), expected },
      sluice: bench.target(CHAT.path, bodies, { headers: { 'x-sluice-run-id': RUN_SLOT }, expected }),
    });
    reportRates(work, rates.sluice.rate, PEER, rates.portkey.rate, atLeast(2, 4));
  }
}

/** Turns a second, when new sessions each send their next turn as soon as the last is answered. */
async function codingRate(to: Address): Promise<number> {
  const { sessions, turns, resultLength } = CODING;
  const senders = times(sessions, () => prepareTurns(to, MESSAGES, newSession(turns, resultLength)));
  const play = async (send: (steps: number) => Promise<void>): Promise<void> => {
    for (let steps = 0; steps < turns; steps++) await send(steps);
  };
  return (sessions * turns * 1000) / (await timed(() => Promise.all(senders.map(play))));
}

async function codingTurns(server: Server, portkeyUrl: string, upstream: string): Promise<void> {
  const midway = requestsOf(MESSAGES, newSession(CODING.turns, CODING.resultLength))(CODING.turns / 2);
  const work = `Relay, a coding agent's growing request: 40 tools, ${size(Buffer.concat(midway).length)} midway`;
  if (!isWanted(work)) return;
  const coder = await newCoder(server);
  await addProvider(coder, upstream, MESSAGES);
  const sluice = coder.target(MESSAGES.path, []);
  const rates = await alternate({
    portkey: () => codingRate({ url: portkeyUrl + MESSAGES.path, headers: portkeyHeaders('anthropic', upstream) }),
    sluice: () => codingRate(sluice).finally(sluice.settle),
  });
  reportRates(work, median(rates.sluice), PEER, median(rates.portkey), atLeast(1, 2));
}

export async function relay(): Promise<void> {
  const [upstream, portkeyUrl] = [await startUpstream('provider'), await startPortkey()];
  const server = await (await install('postgres')).start();
  await shortTurns(server, portkeyUrl, upstream);
  await codingTurns(server, portkeyUrl, upstream);
}
