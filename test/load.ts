import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { eventually } from './eventually';
import type { TestAgent, TestWorkspace } from './workspace';

/** Keeps `callers` requests in flight until stopped, and remembers every answer. */
export function startLoad(agent: Pick<TestAgent, 'post'>, callers = 32) {
  const answered: { call_id: string; decision_id: string; allowed: boolean }[] = [];
  const refusals: { status: number; body: any }[] = [];
  let running = true;

  async function call() {
    const call_id = randomUUID();
    const answer = await agent.post('/evaluate', { tool_name: 'crm.read', call_id }).catch(() => undefined);
    if (answer?.status === 200) return void answered.push({ ...answer.body, call_id });
    if (answer) refusals.push(answer);
    await sleep(50);
  }
  const loops = Array.from({ length: callers }, async () => {
    while (running) await call();
  });
  async function stop() {
    running = false;
    await Promise.all(loops);
  }
  onTestFinished(stop);

  return {
    answered,
    refusals,
    stop,
    /** Waits for this many further decisions. */
    progress(decisions = 300) {
      const goal = answered.length + decisions;
      return eventually(() => answered.length >= goal);
    },
  };
}

export async function listAll(ws: Pick<TestWorkspace, 'ok'>, path: string): Promise<any[]> {
  const items = [];
  for (let cursor: string | null = ''; cursor !== null;) {
    const page = await ws.ok.get(`${path}?limit=1000&cursor=${encodeURIComponent(cursor)}`);
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

/** Compares call ids too, since the place of a lost decision, and so its id, would go to a later one. */
export async function expectAllLogged(
  ws: Pick<TestWorkspace, 'ok'>,
  answered: { call_id: string; decision_id: string }[],
) {
  const logged = new Map((await listAll(ws, '/firewall/events')).map((event) => [event.id, event.call_id]));
  expect(answered.length).toBeGreaterThan(0);
  expect(answered.filter(({ decision_id, call_id }) => logged.get(decision_id) !== call_id)).toEqual([]);
}
