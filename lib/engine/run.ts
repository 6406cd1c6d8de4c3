import { cellNamer } from './caller';
import type { Caller, DecisionEntry } from './entries';
import { type Surface, SURFACES } from './rule-types';
import { HOUR_MS } from './units';
import { isAllowed } from './verdict';

/** A call that was let through, kept in case another surface sees it too. */
export type Sighting = [
  identity: string,
  seq: number,
  at: number,
  surfaces: number,
  callNumber: number,
  costMicros: number,
  waivers?: string[],
];

/** Calls with no run id share one of these per key. */
export interface RunState {
  /** Tool calls, whatever their verdict. */
  calls: number;
  turns: number;
  cost_micros: number;
  last_tool?: string;
  last_parent?: string;
  has_model_calls?: true;
  /** It has a provenance memory. */
  remembers?: true;
  read_only_since?: number;
  /** When it last used a tool of each data class. */
  classes?: [name: string, at: number][];
  recent: Sighting[];
}

/** A model's reply may hold many calls before any runs; elsewhere the next surface follows at once. */
const KEPT_FROM_REPLIES = 128;
const KEPT_OTHERWISE = 16;
const TWIN_WINDOW_MS = 15 * 60_000;
/** Set among a sighting's surfaces when the call was known to be egress. */
export const EGRESS_BIT = 1 << SURFACES.length;

export function emptyRun(): RunState {
  return { calls: 0, turns: 0, cost_micros: 0, recent: [] };
}

export const runKey = cellNamer('r', 'run');

export const memoryKey = cellNamer('m', 'run');

export function surfaceBit(surface: Surface): number {
  return 1 << SURFACES.indexOf(surface);
}

/** What happened in a run lasts as long as the run; under a key it lasts an hour. */
export function stillHolds(since: number | undefined, caller: Caller, now: number): boolean {
  return since !== undefined && (caller.run_id !== undefined || now - since < HOUR_MS);
}

function identityOf(keyId: string, argsDigest: string): string {
  return argsDigest.slice(0, 16) + keyId.slice(-6);
}

/** The oldest sighting of the same call that this surface has not yet claimed. */
export function findTwin(
  run: RunState | undefined,
  keyId: string,
  argsDigest: string,
  surface: Surface,
  now: number,
): Sighting | undefined {
  const bit = surfaceBit(surface);
  return run?.recent.find(
    (seen) => (seen[3] & bit) === 0 && now - seen[2] < TWIN_WINDOW_MS && seen[0] === identityOf(keyId, argsDigest),
  );
}

function remember({ recent }: RunState, entry: DecisionEntry): void {
  const { key_id, args_digest, seq, at, surface, call_number = 0, approved } = entry;
  const seen: Sighting = [
    identityOf(key_id, args_digest),
    seq,
    at,
    surfaceBit(surface) | (entry.egress ? EGRESS_BIT : 0),
    call_number,
    entry.cost_micros ?? 0,
  ];
  if (approved) seen.push(approved.waivers);
  recent.push(seen);
  for (let oldest = recent[0]; oldest && recent.length > KEPT_OTHERWISE; oldest = recent[0]) {
    if (
      (oldest[3] & ~EGRESS_BIT) === surfaceBit('response') &&
      recent.length <= KEPT_FROM_REPLIES &&
      at - oldest[2] < TWIN_WINDOW_MS
    )
      break;
    recent.shift();
  }
}

export function recordInRun(run: RunState, entry: DecisionEntry): RunState {
  const allowed = isAllowed(entry.verdict);
  if (entry.drops_to_read_only) run.read_only_since = entry.at;
  if (entry.twin_of !== undefined) {
    const seen = allowed ? run.recent.find(([, seq]) => seq === entry.twin_of) : undefined;
    if (!seen) return run;
    seen[3] |= surfaceBit(entry.surface) | (entry.egress ? EGRESS_BIT : 0);
    seen[5] += entry.cost_micros ?? 0;
    run.cost_micros += entry.cost_micros ?? 0;
    return run;
  }
  if (!entry.kind) {
    run.calls += 1;
    run.last_tool = entry.tool_name;
  }
  if (!allowed) return run;
  run.cost_micros += entry.cost_micros ?? 0;
  if (entry.turn) run.turns += 1;
  if (entry.kind) {
    if (entry.turn && entry.run_id) run.has_model_calls = true;
    return run;
  }
  run.last_parent = entry.parent_call_id;
  const dataClass = entry.data_classification?.toLowerCase();
  if (dataClass) run.classes = [...(run.classes ?? []).filter(([name]) => name !== dataClass), [dataClass, entry.at]];
  if (!entry.approved?.at_prompt) remember(run, entry);
  return run;
}
