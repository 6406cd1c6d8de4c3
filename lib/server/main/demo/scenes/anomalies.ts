import type { Decision } from '@/lib/contracts/decisions';
import { importEndpoints } from '@/lib/contracts/imports';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { createDice } from '../dice';
import type { Scene } from '../stage';
import { analyse, code, support } from './routines';

const HISTORY_DAYS = 17;
const TEAMS = [
  { key_name: 'Support bot', routine: support },
  { key_name: 'Support bot', routine: support },
  { key_name: 'Reporting agent', routine: analyse },
  { key_name: 'Coding agent', routine: code },
] as const;

/** Each day's coding session, so that the one played later takes no new path. */
const CODING_SESSION = ['Grep', 'Read', 'Edit', 'Bash', 'Write'];

function runsAt(time: Date): number {
  const hour = time.getUTCHours();
  const working = time.getUTCDay() % 6 !== 0 && hour >= 7 && hour < 19;
  return working ? 12 - Math.abs(hour - 13) : 2;
}

/** The agents' own routines, played into a file: working weeks, and a flood of queries last Sunday night. */
async function pastCalls(until: number): Promise<object[]> {
  const dice = createDice(11);
  const calls: object[] = [];
  const unread = Promise.resolve({} as Decision);
  for (let hour = until - HISTORY_DAYS * DAY_MS; hour < until; hour += HOUR_MS) {
    const time = new Date(hour);
    for (let run = runsAt(time); run > 0; run--) {
      const { key_name, routine } = dice.pick(TEAMS);
      const run_id = `past-${calls.length}`;
      let at = hour + dice.between(0, 3000) * 1000;
      const call = (tool_name: string, args: object): Promise<Decision> => {
        calls.push({ at: (at += 4000), key_name, run_id, tool_name, arguments: args });
        return unread;
      };
      await routine({ say: () => Promise.resolve(), think: () => unread, call }, dice);
    }
    if (time.getUTCHours() === 10) {
      for (const [step, tool_name] of CODING_SESSION.entries())
        calls.push({ at: hour + step * 4000, key_name: 'Claude Code', run_id: `session-${hour}`, tool_name });
    }
    if (time.getUTCDay() === 0 && time.getUTCHours() === 3 && until - hour <= 7 * DAY_MS) {
      for (let query = 0; query < 100; query++) {
        calls.push({ at: hour + query * 9000, key_name: 'Reporting agent', tool_name: 'db.query' });
      }
    }
  }
  return calls;
}

/** No rule is written: the feed finds the flood in the imported history, then a live loop, path, host and burn. */
export const anomalies: Scene = async (stage) => {
  const calls = await pastCalls(Math.floor((stage.clock.now() - DAY_MS) / HOUR_MS) * HOUR_MS);
  await stage.send(`${importEndpoints.create.path}?name=past-calls.jsonl`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-ndjson' },
    body: calls.map((call) => JSON.stringify(call)).join('\n'),
  });

  const agent = await stage.agent({ name: 'Reporting agent' });
  const run = agent.run({ run_id: 'payroll-question', conversation_id: 'chat-payroll', agent_id: 'analyst' });
  await run.say('How many people joined us last month?');
  for (let attempt = 0; attempt < 12; attempt++) {
    await run.call(
      'db.query',
      { sql: 'select * from payroll where true' },
      { error: 'permission denied', latency_ms: 40 },
    );
  }
  await run.call('report.export', { name: 'payroll', format: 'csv' }, { latency_ms: 900 });
  await run.call('http_fetch', { url: 'https://paste.example.net/new', method: 'POST' }, { latency_ms: 300 });

  const research = agent.run({ run_id: 'market-scan', conversation_id: 'chat-market', agent_id: 'analyst' });
  for (let page = 1; page <= 8; page++) {
    await research.call('web.search', { query: 'competitor prices', page }, { cost_usd: 0.8, latency_ms: 700 });
  }
};
