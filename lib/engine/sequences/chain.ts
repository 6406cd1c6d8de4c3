import { principalOf } from '../model/caller';
import type { DecisionEntry, Entry } from '../model/entries';
import type { SequenceSpec } from '../model/rule-types';
import { isAllowed } from '../model/verdict';
import { compileSequence, leavesAsAsked, meetsConditions } from './sequence';

export interface ChainLink {
  seq: number;
  /** From 0. */
  step: number;
}

export interface ChainWalk {
  /** Newest first; the completing call is the first. */
  links: ChainLink[];
  /** Takes earlier entries, newest first. Returns false once no more are needed. */
  visit(entry: Entry): boolean;
}

/** Walks back greedily from a call that completed a sequence to the calls that filled each step. */
export function startChainWalk(
  completing: DecisionEntry,
  spec: SequenceSpec,
  namesOf = (toolId: string): string[] => [toolId],
): ChainWalk {
  const { steps, per, windowMs } = compileSequence(spec);
  const principal = principalOf(completing, per);
  const links: ChainLink[] = [];
  let step = steps.length - 1;
  let filled = 0;
  const take = (seq: number): void => {
    links.push({ seq, step });
    if (++filled === steps[step]?.min) [step, filled] = [step - 1, 0];
  };
  take(completing.seq);
  return {
    links,
    visit(entry) {
      const wanted = steps[step];
      if (!wanted || completing.at - entry.at > windowMs) return false;
      if (entry.seq >= completing.seq || entry.type !== 'decision' || entry.kind) return true;
      const fits =
        namesOf(entry.tool_name).some(wanted.matches) &&
        meetsConditions(wanted, entry.hits) &&
        leavesAsAsked(wanted, entry) &&
        (!entry.twin_of || entry.newly_egress);
      if (fits && isAllowed(entry.verdict) && principalOf(entry, per) === principal) take(entry.seq);
      return step >= 0;
    },
  };
}

export function findChain(completing: DecisionEntry, spec: SequenceSpec, newestFirst: Iterable<Entry>): ChainLink[] {
  const walk = startChainWalk(completing, spec);
  for (const entry of newestFirst) if (!walk.visit(entry)) break;
  return walk.links.reverse();
}
