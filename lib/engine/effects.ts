import { approvalEffects } from './approval';
import type { Config } from './config';
import type { Caller, DecisionEntry, Entry, ResultEntry } from './entries';
import { meterEffect } from './meter';
import { absorb, emptyMemory, type Origin, type RunMemory, type Sightings } from './provenance';
import { emptyRun, memoryKey, recordInRun, runKey, type RunState } from './run';
import { sequenceEffect } from './sequence';
import { type Effect, effect } from './state';
import { DAY_MS, HOUR_MS } from './units';
import { isAllowed } from './verdict';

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

function runEffect(entry: Caller & { at: number }, change: (run: RunState) => void): Effect {
  return effect<RunState>(runKey(entry), entry.at + RUN_LIFETIME_MS, (run = emptyRun()) => {
    change(run);
    return run;
  });
}

function memoryEffect(config: Config, entry: Caller & { at: number }, sightings: Sightings, origin?: Origin): Effect {
  const expiry = entry.at + config.source.settings.payload_retention_days * DAY_MS;
  return effect<RunMemory>(memoryKey(entry), expiry, (memory = emptyMemory()) => {
    absorb(memory, sightings, origin, entry.lineage_id ?? entry.key_id);
    return memory;
  });
}

/** What an entry adds to sequences and budgets: the part of the fold that a new rule has to catch up on. */
export function trackerEffects(config: Config, entry: Entry): Effect[] {
  const effects: Effect[] = [];
  if (entry.type === 'result' && entry.settlement && entry.settlement.delta_micros !== 0) {
    const { charge, delta_micros } = entry.settlement;
    for (const meter of config.planOf(charge.tool_name, charge.kind === 'model').meters)
      if (meter.unit === 'micros' && meter.counts(charge))
        effects.push(meterEffect(meter, charge, delta_micros, entry.at));
  }
  if (entry.type !== 'decision' || entry.kind === 'offer' || !isAllowed(entry.verdict)) return effects;
  const { sequences, meters } = config.planOf(entry.tool_name, entry.kind === 'model');
  for (const { sequence, places } of entry.twin_of === undefined || entry.newly_egress ? sequences : []) {
    const recorded = sequenceEffect(sequence, places, entry);
    if (recorded) effects.push(recorded);
  }
  for (const meter of meters) {
    const amount = meter.amountOf(entry);
    const grant = entry.grants?.find(({ cell }) => cell === meter.cellOf(entry))?.amount;
    if ((amount > 0 || grant) && meter.counts(entry)) effects.push(meterEffect(meter, entry, amount, entry.at, grant));
  }
  return effects;
}

function decisionEffects(config: Config, entry: DecisionEntry, sightings: Sightings | undefined): Effect[] {
  if (entry.kind === 'offer') return [];
  const { seq, at, idempotency, tool_name, call_number = 0 } = entry;
  const effects = trackerEffects(config, entry);
  effects.push(runEffect(entry, (run) => recordInRun(run, entry)));
  if (entry.approval_id) effects.push(...approvalEffects(entry));
  if (sightings)
    effects.push(memoryEffect(config, entry, sightings, { seq: entry.twin_of ?? seq, tool_name, call_number }));
  if (idempotency) {
    const answer: RememberedAnswer = { seq, at, body_digest: idempotency.body_digest };
    effects.push(effect(idempotency.cell, at + IDEMPOTENCY_WINDOW_MS, () => answer));
  }
  return effects;
}

function resultEffects(config: Config, entry: ResultEntry, sightings: Sightings | undefined): Effect[] {
  const { decision_seq: seq, settlement, tool_name, call_number } = entry;
  const effects = trackerEffects(config, entry);
  for (const marked of new Set([seq, settlement?.seq])) {
    if (marked === undefined) continue;
    effects.push(
      effect<Settlement>(settlementKey(marked), entry.at + RESULT_WINDOW_MS, (known) => ({
        reported: marked === seq || known?.reported,
        settled: marked === settlement?.seq || known?.settled,
      })),
    );
  }
  if (sightings) {
    const origin = seq === undefined || call_number === undefined ? undefined : { seq, tool_name, call_number };
    effects.push(memoryEffect(config, entry, sightings, origin));
  }
  if (sightings || settlement?.delta_micros) {
    const change = (run: RunState): void => {
      run.cost_micros += settlement?.delta_micros ?? 0;
      if (sightings) run.remembers = true;
    };
    effects.push(runEffect(entry, change));
  }
  return effects;
}

/** Everything that an entry does to the state, at most once per cell. `sightings` is its `fingerprints` payload. */
export function effectsOf(config: Config, entry: Entry, sightings?: Sightings): Effect[] {
  switch (entry.type) {
    case 'decision':
      return decisionEffects(config, entry, sightings);
    case 'result':
      return resultEffects(config, entry, sightings);
    case 'message':
      return sightings
        ? [memoryEffect(config, entry, sightings), runEffect(entry, (run) => (run.remembers = true))]
        : [];
    case 'approval':
      return approvalEffects(entry);
    default:
      return [];
  }
}
