import type { ObservedCall } from './call';
import type { RecentMap } from './recent-map';

// Six calls in 40 seconds: an agent retrying once a turn gets there, a poll every ten seconds does not.
export const LOOP_CALLS = 6;
export const LOOP_WINDOW_MS = 40_000;

/** For each group, its latest times inside the window. Most calls never repeat, and cost a bare number. */
export type LoopMemory = RecentMap<number | { times: number[]; counted: number; result?: string }>;

export type Sender = Pick<ObservedCall, 'args_digest' | 'conversation_id' | 'run_id' | 'key_id'>;

/** A call that is part of a loop. */
export interface Repeat {
  /** Names the conversation, tool and arguments. */
  group: string;
  /** When the tight run of calls that ends with this one began. */
  since: number;
  /** How many of them no earlier repeat has counted. */
  added: number;
}

/** Takes each stream's calls in time order. Streams may share one memory. */
export function findRepeat(memory: LoopMemory, stream: string, call: ObservedCall): Repeat | undefined {
  if (call.args_digest === null) return undefined;
  const group = groupOf(call);
  const key = keyOf(stream, group);
  const known = memory.get(key);
  if (known === undefined) return void memory.set(key, call.at);
  const recent = typeof known === 'number' ? { times: [known], counted: 0 } : known;
  memory.set(key, recent);

  const { times } = recent;
  times.push(call.at);
  while (times.length > LOOP_CALLS || call.at - (times[0] ?? call.at) > LOOP_WINDOW_MS) {
    times.shift();
    recent.counted = Math.max(0, recent.counted - 1);
  }
  if (times.length < LOOP_CALLS) return undefined;
  const added = LOOP_CALLS - recent.counted;
  recent.counted = LOOP_CALLS;
  return { group, since: times[0] ?? call.at, added };
}

/** A call whose answer has changed was a poll that made progress, so the count starts again with it. */
export function noteResult(memory: LoopMemory, stream: string, call: Sender, result: string): void {
  const recent = memory.get(keyOf(stream, groupOf(call)));
  if (typeof recent !== 'object') return;
  if (recent.result !== undefined && recent.result !== result) {
    recent.times = recent.times.slice(-1);
    recent.counted = Math.min(recent.counted, 1);
  }
  recent.result = result;
}

/** A join makes one flat string. A template would keep each of its parts alive, at twice the memory. */
function keyOf(stream: string, group: string): string {
  return [stream, group].join(' ');
}

function groupOf({ args_digest, conversation_id, run_id, key_id }: Sender): string {
  return `${args_digest} ${conversation_id ? `c ${conversation_id}` : run_id ? `r ${run_id}` : `k ${key_id}`}`;
}
