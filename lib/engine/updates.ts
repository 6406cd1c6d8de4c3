import { meterUpdate } from './budgets/meter';
import type { Config } from './config/config';
import { hostUpdates, KNOWN_HOSTS } from './egress/known-hosts';
import { approvalUpdates } from './history/approval';
import { emptyRun, memoryKey, recordInRun, runKey, type RunState } from './history/run';
import type { Caller, DecisionEntry, Entry, ResultEntry } from './model/entries';
import { type Update, update } from './model/state';
import { DAY_MS, HOUR_MS } from './model/units';
import { isAllowed } from './model/verdict';
import { absorb, emptyMemory, type Origin, type RunMemory, type MemoryUpdate } from './provenance';
import { sequenceUpdate } from './sequences/sequence';

/** A run that has been silent for this long starts afresh. */
const RUN_LIFETIME_MS = 30 * DAY_MS;
/** A later result is refused, since it could not be told from a repeat. */
export const RESULT_WINDOW_MS = 7 * DAY_MS;
export const IDEMPOTENCY_WINDOW_MS = HOUR_MS;

export interface Settlement {
  reported?: true;
  settled?: true;
}

export interface RememberedAnswer {
  seq: number;
  at: number;
  body_digest: string;
}

export const settlementKey = (decisionSeq: number): string => `s:${decisionSeq}`;

function runUpdate(entry: Caller & { at: number }, change: (run: RunState) => void): Update {
  return update<RunState>(runKey(entry), entry.at + RUN_LIFETIME_MS, (run = emptyRun()) => {
    change(run);
    return run;
  });
}

function memoryUpdate(
  config: Config,
  entry: Caller & { at: number },
  remembered: MemoryUpdate,
  origin?: Origin,
): Update {
  const expiry = entry.at + config.source.settings.payload_retention_days * DAY_MS;
  return update<RunMemory>(memoryKey(entry), expiry, (memory = emptyMemory()) => {
    absorb(memory, remembered, origin, entry.lineage_id ?? entry.key_id);
    return memory;
  });
}

/** What an entry adds to sequences, budgets and known hosts: the part of the fold that a new rule has to catch up on. */
export function trackerUpdates(config: Config, entry: Entry): Update[] {
  const updates = config.trackers.has(KNOWN_HOSTS) ? hostUpdates(entry) : [];
  if (entry.type === 'result' && entry.settlement && entry.settlement.delta_micros !== 0) {
    const { charge, delta_micros } = entry.settlement;
    for (const meter of config.planOf(charge.tool_name, charge.kind === 'model').meters)
      if (meter.unit === 'micros' && meter.counts(charge))
        updates.push(meterUpdate(meter, charge, delta_micros, entry.at));
  }
  if (entry.type !== 'decision' || entry.kind === 'offer' || !isAllowed(entry.verdict)) return updates;
  const { sequences, meters } = config.planOf(entry.tool_name, entry.kind === 'model');
  for (const { sequence, places } of entry.twin_of === undefined || entry.newly_egress ? sequences : []) {
    const recorded = sequenceUpdate(sequence, places, entry);
    if (recorded) updates.push(recorded);
  }
  for (const meter of meters) {
    const amount = meter.amountOf(entry);
    const grant = entry.grants?.find(({ cell }) => cell === meter.cellOf(entry))?.amount;
    if ((amount > 0 || grant) && meter.counts(entry)) updates.push(meterUpdate(meter, entry, amount, entry.at, grant));
  }
  return updates;
}

function decisionUpdates(config: Config, entry: DecisionEntry, remembered: MemoryUpdate | undefined): Update[] {
  if (entry.kind === 'offer') return [];
  const { seq, at, idempotency, tool_name, call_number = 0 } = entry;
  const updates = trackerUpdates(config, entry);
  updates.push(runUpdate(entry, (run) => recordInRun(run, entry)));
  if (entry.approval_id ?? entry.overtakes) updates.push(...approvalUpdates(entry));
  if (remembered)
    updates.push(memoryUpdate(config, entry, remembered, { seq: entry.twin_of ?? seq, tool_name, call_number }));
  if (idempotency) {
    const answer: RememberedAnswer = { seq, at, body_digest: idempotency.body_digest };
    updates.push(update(idempotency.cell, at + IDEMPOTENCY_WINDOW_MS, () => answer));
  }
  return updates;
}

function resultUpdates(config: Config, entry: ResultEntry, remembered: MemoryUpdate | undefined): Update[] {
  const { decision_seq: seq, settlement, tool_name, call_number } = entry;
  const updates = trackerUpdates(config, entry);
  for (const marked of new Set([seq, settlement?.seq])) {
    if (marked === undefined) continue;
    updates.push(
      update<Settlement>(settlementKey(marked), entry.at + RESULT_WINDOW_MS, (known) => ({
        reported: marked === seq || known?.reported,
        settled: marked === settlement?.seq || known?.settled,
      })),
    );
  }
  if (remembered) {
    const origin = seq === undefined || call_number === undefined ? undefined : { seq, tool_name, call_number };
    updates.push(memoryUpdate(config, entry, remembered, origin));
  }
  if (remembered || settlement?.delta_micros) {
    const change = (run: RunState): void => {
      run.cost_micros += settlement?.delta_micros ?? 0;
      if (remembered) run.remembers = true;
    };
    updates.push(runUpdate(entry, change));
  }
  return updates;
}

/** Everything that an entry does to the state, at most once per cell. `remembered` is its `fingerprints` payload. */
export function updatesOf(config: Config, entry: Entry, remembered?: MemoryUpdate): Update[] {
  switch (entry.type) {
    case 'decision':
      return decisionUpdates(config, entry, remembered);
    case 'result':
      return resultUpdates(config, entry, remembered);
    case 'message':
      return remembered
        ? [memoryUpdate(config, entry, remembered), runUpdate(entry, (run) => (run.remembers = true))]
        : [];
    case 'approval':
      return approvalUpdates(entry);
    default:
      return [];
  }
}
