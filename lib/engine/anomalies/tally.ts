import { isNamedHost } from '../egress/known-hosts';
import type { ObservedCall } from './call';
import { findRepeat, noteResult, type Sender } from './retry-loops';
import { type Metric, METRICS } from './series';
import { SLOT_MS, SLOTS } from './sliding';
import type { Stream } from './stream';
import type { WallClock } from './wall-clock';

export interface SeriesId {
  key_id: string;
  tool_name: string;
  metric: Metric;
}

/** The series of all keys and tools together. It draws the heat map and is never scored. */
export const WHOLE_WORKSPACE = { key_id: '', tool_name: '' };

/** What a stretch of calls adds to one hour of one series. */
export interface HourTally extends SeriesId {
  start: number;
  total: number;
  calls: number;
  slots: number[];
  first_at: number;
  last_at: number;
  risky: boolean;
  run_id: string | null;
}

export interface LoopTally {
  group: string;
  first_seen: number;
  added: number;
  last: ObservedCall;
}

type Spender = Pick<ObservedCall, 'at' | 'key_id' | 'tool_name' | 'risky' | 'run_id'>;

/** Sums up a stretch of calls, given in time order, so that it can be stored in a few statements. */
export class Tally {
  readonly loops: LoopTally[] = [];
  /** The calls that took each path. */
  readonly paths = new Map<string, ObservedCall[]>();
  /** The calls that went, or tried to go, to each host. */
  readonly visits = new Map<string, ObservedCall[]>();
  /** By the hour's start, then by key and tool. */
  private readonly sums = new Map<number, Map<string, Partial<Record<Metric, HourTally>>>>();
  private readonly latestLoops = new Map<string, LoopTally>();

  constructor(
    private readonly stream: Stream,
    private readonly clock: WallClock,
  ) {}

  addCall(sent: ObservedCall, costMicros: number): void {
    const call = this.stream.toolNames.bound(sent);
    this.add(call, { calls: 1, cost: costMicros }, 1);
    this.addRepeat(call);
    this.addVisits(call);
    if (call.from_tool !== null)
      append(this.paths, `${call.from_tool.length} ${call.from_tool} ${call.tool_name}`, call);
  }

  addVisits(call: ObservedCall): void {
    for (const host of call.destinations ?? []) if (isNamedHost(host)) append(this.visits, host, call);
  }

  /** `result` is equal for equal outputs. */
  addResult(call: Sender, result: string): void {
    noteResult(this.stream.loops, this.stream.id, call, result);
  }

  /** `calls` is 0 when this corrects the cost of a call that is already counted. */
  addCost(call: Spender, micros: number, calls: number): void {
    if (micros === 0) return;
    this.add({ ...call, tool_name: this.stream.toolNames.nameOf(call.tool_name) }, { calls: 0, cost: micros }, calls);
  }

  hours(): HourTally[] {
    return [...this.sums.values()].flatMap((series) =>
      METRICS.flatMap((metric) => {
        const hours = [...series.values()].flatMap((sums) => sums[metric] ?? []);
        const [first, ...others] = hours;
        return first ? [...hours, others.reduce(merge, { ...first, ...WHOLE_WORKSPACE, slots: [...first.slots] })] : [];
      }),
    );
  }

  private add({ at, key_id, tool_name, risky, run_id }: Spender, amounts: Record<Metric, number>, calls: number): void {
    const start = this.clock.hourStart(at);
    let series = this.sums.get(start);
    if (!series) this.sums.set(start, (series = new Map()));
    const id = `${key_id}\0${tool_name}`;
    let sums = series.get(id);
    if (!sums) series.set(id, (sums = {}));
    for (const metric of METRICS) {
      const total = amounts[metric];
      if (total === 0) continue;
      const added = { total, calls, first_at: at, last_at: at, risky, run_id };
      const known = sums[metric];
      const hour = known
        ? grow(known, added)
        : { key_id, tool_name, metric, start, slots: Array<number>(SLOTS).fill(0), ...added };
      const slot = Math.floor((at - start) / SLOT_MS);
      hour.slots[slot] = (hour.slots[slot] ?? 0) + total;
      sums[metric] = hour;
    }
  }

  private addRepeat(call: ObservedCall): void {
    const repeat = findRepeat(this.stream.loops, this.stream.id, call);
    if (!repeat) return;
    const { group, since, added } = repeat;
    const loop = this.latestLoops.get(group);
    if (loop && loop.last.at >= since) {
      loop.added += added;
      loop.last = call;
      return;
    }
    const started = { group, first_seen: since, added, last: call };
    this.loops.push(started);
    this.latestLoops.set(group, started);
  }
}

function append(lists: Map<string, ObservedCall[]>, name: string, call: ObservedCall): void {
  const calls = lists.get(name);
  if (calls) calls.push(call);
  else lists.set(name, [call]);
}

function merge(hour: HourTally, added: HourTally): HourTally {
  hour.slots = hour.slots.map((total, slot) => total + (added.slots[slot] ?? 0));
  return grow(hour, added);
}

function grow(hour: HourTally, added: Omit<HourTally, keyof SeriesId | 'start' | 'slots'>): HourTally {
  hour.total += added.total;
  hour.calls += added.calls;
  hour.first_at = Math.min(hour.first_at, added.first_at);
  hour.last_at = Math.max(hour.last_at, added.last_at);
  hour.risky ||= added.risky;
  hour.run_id = added.run_id ?? hour.run_id;
  return hour;
}
