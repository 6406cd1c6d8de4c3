import { LRUCache } from 'lru-cache';
import type { Call, Facts, Hashing } from './checks/facts';
import { type CompiledKey, compileConfig, type Config } from './config/config';
import { type Circumstances, decide, type Judgement } from './decide';
import { hostUpdates, KNOWN_HOSTS, withNovelty } from './egress/known-hosts';
import { inspect } from './inspect';
import { callerOf, type Claims } from './model/caller';
import type { ConfigSource, Key } from './model/config-types';
import type { DecisionEntry, Entry } from './model/entries';
import type { Finding } from './model/finding';
import type { Surface } from './model/rule-types';
import type { State, Update } from './model/state';
import { readMessage, readResult, type MemoryUpdate } from './provenance';
import { updatesOf } from './updates';

export interface Simulated extends Judgement {
  facts: Facts;
}

export interface CallOptions {
  /** A key of the source. By default, one with every scope under the default policy. */
  keyId?: string;
  surface?: Surface;
  flaw?: Finding;
  at: number;
}

/** The live engine over a state of its own, for dry runs, policy tests and backtests. Nothing is stored. */
export interface Simulation {
  config: Config;
  evaluate(call: Call, options: CallOptions): Simulated;
  /** Feeds provenance with what an allowed call returned. */
  result(decision: DecisionEntry, output: unknown, error?: string): void;
  /** Feeds provenance with the user's words. */
  message(claims: Claims & { run_id: string }, content: string, options: CallOptions): void;
  /** Decides on facts that come from elsewhere, at a position of the caller's choice. */
  judge(facts: Facts, position: number, circumstances?: Circumstances): Simulated;
  /** Applies an entry as it stands: a result's settlement, or a decision that is taken as given. */
  apply(entry: Entry): void;
}

const ANY_KEY: Key = { id: 'key_simulated', name: 'Any key', scopes: ['*'], mode: 'enforce' };
const MAX_CELLS = 500_000;
const NO_HASHING: Hashing = { json: () => '', keyed: (text) => text };

export function createSimulation(source: ConfigSource, hashing: Hashing = NO_HASHING): Simulation {
  const config = compileConfig({ ...source, keys: [...source.keys, ANY_KEY] });
  const cells = new LRUCache<string, NonNullable<unknown>>({ maxSize: MAX_CELLS, sizeCalculation: () => 1 });
  const state: State = { get: <Value>(key: string) => cells.get(key) as Value | undefined };
  let seq = 0;

  function fold(updates: Update[]): void {
    for (const { key, change } of updates) {
      const known = cells.get(key);
      const next = change(known as never) ?? known;
      if (next !== known) cells.set(key, next);
    }
  }

  const apply = (entry: Entry, remembered?: MemoryUpdate): void => fold(updatesOf(config, entry, remembered));

  function recall(entry: Entry): void {
    if (!config.trackers.has(KNOWN_HOSTS)) return apply(entry);
    fold(hostUpdates(entry));
    apply(withNovelty(state, entry));
  }

  function judge(facts: Facts, position: number, circumstances?: Circumstances): Simulated {
    const judgement = decide(config, state, facts, position, facts.how.now, circumstances);
    // Nobody answers a simulated hold, so it leaves no approval to join.
    apply(judgement.terms ? { ...judgement.entry, approval_id: undefined } : judgement.entry, judgement.remembered);
    return Object.assign(judgement, { facts });
  }

  function keyFor({ keyId = ANY_KEY.id }: CallOptions): CompiledKey {
    const key = config.keyOf(keyId);
    if (!key) throw new Error(`The simulation has no key ${keyId}.`);
    return key;
  }

  return {
    config,
    apply: recall,
    judge,
    evaluate(call, options) {
      const how = {
        key: keyFor(options),
        surface: options.surface ?? 'api',
        hashing,
        now: options.at,
        flaw: options.flaw,
      };
      return judge(inspect(config, { ...call, approval_id: undefined }, how), ++seq);
    },
    result(decision, output, error) {
      const { tool_name } = decision;
      const source = {
        tool_name,
        profile: config.planOf(tool_name).profile,
        egress: decision.egress,
        is_read_only: decision.risk_tier === 'read_only',
        error,
      };
      const entry: Entry = {
        ...decision,
        type: 'result',
        kind: undefined,
        seq: ++seq,
        decision_seq: decision.seq,
        outcome: 'ok',
      };
      if (decision.run_id) apply(entry, readResult(output, source, hashing.keyed));
    },
    message(claims, content, options) {
      const caller = { ...callerOf(keyFor(options).key, claims), run_id: claims.run_id };
      const entry: Entry = {
        v: 1,
        seq: ++seq,
        at: options.at,
        type: 'message',
        role: 'user',
        length: content.length,
        ...caller,
      };
      apply(entry, readMessage(content, hashing.keyed));
    },
  };
}
