import { LRUCache } from 'lru-cache';
import type { CompiledRule } from '../compile-rule';
import type { Config } from '../config';
import type { ConfigSource } from '../config-types';
import type { DecisionEntry, Entry, ResultEntry } from '../entries';
import type { JsonObject } from '../json-path';
import { reaches } from '../meter';
import { createSimulation, type Simulation } from '../simulation';
import { isAllowed } from '../verdict';
import { isLegibleTo } from './legible';

/** A result follows its call within moments, so only the latest calls need remembering. */
const MAX_AWAITING_RESULT = 50_000;

export interface Rejudged {
  entry: DecisionEntry;
  /** A condition needed what the log does not have. */
  unjudged: boolean;
}

/** One configuration, run over a stretch of the log. */
export class Rerun {
  private readonly simulation: Simulation;
  /** Calls whose settlement must not be taken as logged, since they were stopped or count in other budgets. */
  private readonly diverged = new LRUCache<number, DecisionEntry>({ max: MAX_AWAITING_RESULT });
  /** Up to here, some matcher's outcome is missing from the log. */
  private readonly unrecordedThrough: number;
  private readonly countsCost: boolean;

  /** `recordedSince` gives, for each matcher, the position after which decisions logged its outcome. */
  constructor(
    source: ConfigSource,
    private readonly recordedSince: Record<string, number>,
  ) {
    this.simulation = createSimulation(source);
    const { rules, dailySpend } = this.config;
    this.unrecordedThrough = Math.max(
      0,
      ...rules.map(({ matcher }) => (matcher?.readsArguments ? this.since(matcher.id) : 0)),
    );
    this.countsCost = dailySpend !== undefined || rules.some(({ budget }) => budget?.meter.unit === 'micros');
  }

  get config(): Config {
    return this.simulation.config;
  }

  needsArguments(entry: DecisionEntry): boolean {
    return (
      entry.seq <= this.unrecordedThrough &&
      entry.payloads?.arguments !== undefined &&
      this.unrecorded(entry).length > 0
    );
  }

  /** For results, and for calls before the window, which count as they happened. */
  recall(entry: Entry): void {
    if (entry.type === 'result') this.settle(entry);
    else if (entry.type === 'decision')
      this.simulation.apply({
        ...entry,
        policy_id: this.config.keyOf(entry.key_id)?.key.policy_id,
        approval_id: undefined,
        idempotency: undefined,
      });
  }

  judge(logged: DecisionEntry, args: JsonObject | undefined): Rejudged {
    const judged = this.simulation.replay(logged, args, (id) => logged.seq > this.since(id));
    if (!judged) return { entry: logged, unjudged: true };
    const { entry, facts } = judged;
    if (this.countsCost && isAllowed(logged.verdict) && !countsAlike(logged, entry))
      this.diverged.set(entry.seq, entry);
    const unjudged =
      facts.observation.guessed === true &&
      this.unrecorded(logged).some(
        ({ rule, reach }) => reaches(reach, entry.policy_id) && !isLegibleTo(rule, logged, args),
      );
    return { entry, unjudged };
  }

  private settle(result: ResultEntry): void {
    const { settlement } = result;
    if (!this.countsCost || !settlement?.delta_micros) return;
    const call = this.diverged.get(settlement.seq);
    if (!call) this.simulation.apply(result);
    else if (isAllowed(call.verdict)) this.simulation.apply({ ...result, settlement: { ...settlement, charge: call } });
  }

  private since(matcherId: string): number {
    return this.recordedSince[matcherId] ?? Infinity;
  }

  private unrecorded({ tool_name, kind, seq }: DecisionEntry): CompiledRule[] {
    const { rules } = this.config.planOf(tool_name, kind === 'model');
    return rules.filter(({ matcher }) => matcher?.readsArguments && seq <= this.since(matcher.id));
  }
}

function countsAlike(logged: DecisionEntry, rejudged: DecisionEntry): boolean {
  return (
    isAllowed(rejudged.verdict) &&
    logged.policy_id === rejudged.policy_id &&
    logged.hits?.join() === rejudged.hits?.join()
  );
}
