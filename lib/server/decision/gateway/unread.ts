// An agent reads a result whether or not Sluice could. Its run is then told so, and turns strict.
import { LRUCache } from 'lru-cache';
import { databaseAway, toApiError } from '@/lib/server/platform/http/to-api-error';
import type { Agent } from './agent';
import { recordUntrusted, reportResult } from './results';

type Unread = { decision_id: string } | { run_id: string };

const MAX_KEYS = 10_000;
const MAX_PER_KEY = 1000;

/** By key: what could not be noted either, since the database was away. */
const waiting = new LRUCache<string, Map<string, Unread>>({ max: MAX_KEYS });

/** False if it is worth trying again. */
async function note(agent: Agent, unread: Unread): Promise<boolean> {
  try {
    if ('decision_id' in unread) await reportResult(agent, { ...unread, truncated: true });
    else await recordUntrusted(agent, { ...unread, tool_name: 'unknown', output: undefined, truncated: true });
    return true;
  } catch (error) {
    return toApiError(agent.runtime, error).status < 429;
  }
}

const nameOf = (unread: Unread): string => ('decision_id' in unread ? unread.decision_id : `run ${unread.run_id}`);

function noteLater({ key }: Agent, unread: Unread): void {
  const later = waiting.get(key.id) ?? new Map<string, Unread>();
  if (later.size < MAX_PER_KEY) later.set(nameOf(unread), unread);
  waiting.set(key.id, later);
}

/** After a failure that a retry could mend, the note waits for the key's next call, and a retry withdraws it. */
export async function noteUnread(agent: Agent, unread: Unread, status: number): Promise<void> {
  if (status >= 429 || !(await note(agent, unread))) noteLater(agent, unread);
}

export function withdrawUnread({ key }: Agent, decision_id: string): void {
  waiting.get(key.id)?.delete(decision_id);
}

async function catchUp(agent: Agent): Promise<void> {
  const later = waiting.get(agent.key.id) ?? new Map<string, Unread>();
  for (const [name, unread] of later) if (await note(agent, unread)) later.delete(name);
  if (later.size > 0) throw databaseAway();
  waiting.delete(agent.key.id);
}

/** By key. Calls share one, so that they go on in the order in which they came. */
const catchingUp = new Map<string, Promise<void>>();

/** Comes before the key's next verdict, and before its turn, since the notes wait for turns of their own. */
export function afterUnread<Result>(agent: Agent, next: () => Promise<Result>): Promise<Result> {
  const { id } = agent.key;
  let caughtUp = catchingUp.get(id);
  if (!caughtUp && !(waiting.size > 0 && waiting.has(id))) return next();
  if (!caughtUp) catchingUp.set(id, (caughtUp = catchUp(agent).finally(() => catchingUp.delete(id))));
  return caughtUp.then(next);
}
