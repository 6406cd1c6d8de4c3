import { cellNamer, compileCoverage, type Coverage } from '../model/caller';
import type { Caller, DecisionEntry } from '../model/entries';
import { hasConditions, type Per, type RuleSpec, type SequenceSpec, type SequenceStep } from '../model/rule-types';
import { type Update, update } from '../model/state';
import { compileToolGlob, type Glob } from '../values/glob';
import { shortHash } from '../values/short-hash';

export interface Step {
  matches: Glob;
  min: number;
  egress: boolean | 'new';
  /** The id under which a call logs that it meets the step's conditions. */
  condition?: string;
}

export interface Sequence {
  /** Rules with the same steps share one id, and so their progress. */
  id: string;
  per: Per;
  /** Infinite for no time bound. */
  windowMs: number;
  steps: Step[];
  covers?: Coverage;
  cellOf(caller: Caller): string;
}

/** Per step, the latest possible start of the chain as of each of its last `min` matches, oldest first. */
export type Progress = number[][];

export function stepConditionId(step: SequenceStep): string | undefined {
  const { match, args_match, effects } = step;
  return hasConditions(step) ? shortHash({ step: match, args_match, effects }) : undefined;
}

export function meetsConditions(step: Step | undefined, hits: string[] | undefined): boolean {
  return step?.condition === undefined || hits?.includes(step.condition) === true;
}

export function compileSequence(
  spec: SequenceSpec,
  { only, except }: Pick<RuleSpec, 'only' | 'except'> = {},
): Sequence {
  const { window_seconds, per = 'key' } = spec;
  const steps = spec.steps.map((step) => ({
    match: step.match,
    min: step.min_count ?? 1,
    egress: step.egress ?? false,
    condition: stepConditionId(step),
  }));
  const id = `q${shortHash({ window_seconds, per, steps, only, except })}`;
  return {
    id,
    cellOf: cellNamer(id, per),
    per,
    windowMs: window_seconds * 1000 || Infinity,
    steps: steps.map(({ match, ...step }) => ({ matches: compileToolGlob(match), ...step })),
    covers: compileCoverage({ only, except }),
  };
}

/** The latest start from which a call at `now` could count in this step. */
function startFor({ steps }: Sequence, progress: Progress | undefined, step: number, now: number): number | undefined {
  if (step === 0) return now;
  const earlier = progress?.[step - 1];
  return earlier?.length === steps[step - 1]?.min ? earlier?.[0] : undefined;
}

/** When the chain began that a call fitting the last step would complete, if there is one. Nothing is recorded. */
export function completedChainStart(
  sequence: Sequence,
  progress: Progress | undefined,
  now: number,
): number | undefined {
  const last = sequence.steps.length - 1;
  const others = (sequence.steps[last]?.min ?? 1) - 1;
  const start = others === 0 ? startFor(sequence, progress, last, now) : progress?.[last]?.at(-others);
  return start !== undefined && now - start <= sequence.windowMs ? start : undefined;
}

/** The first surface to see a call filled the steps that are not about egress. */
export function leavesAsAsked({ egress }: Step, entry: DecisionEntry): boolean {
  if (!egress) return entry.twin_of === undefined;
  return (egress === 'new' ? entry.new_destination : entry.egress) === true;
}

/** The steps that a tool can fill and that later calls depend on, last step first so that one call fills one place. */
export function stepsToRecord({ steps }: Sequence, toolNames: string[]): number[] {
  const recorded = steps.filter((step, index) => index < steps.length - 1 || step.min > 1);
  return recorded.flatMap((step, index) => (toolNames.some(step.matches) ? index : [])).reverse();
}

export function sequenceUpdate(sequence: Sequence, places: number[], entry: DecisionEntry): Update | undefined {
  const { steps, windowMs, covers } = sequence;
  const filled = places.filter(
    (place) => leavesAsAsked(steps[place] as Step, entry) && meetsConditions(steps[place], entry.hits),
  );
  if (filled.length === 0 || covers?.(entry, entry.at) === false) return undefined;
  const expiry = windowMs === Infinity ? undefined : entry.at + windowMs;
  return update<Progress>(sequence.cellOf(entry), expiry, (known) => {
    let progress: Progress | undefined;
    for (const place of filled) {
      const start = startFor(sequence, known, place, entry.at);
      if (start === undefined) continue;
      progress ??= known ?? steps.map(() => []);
      const starts = progress[place] as number[];
      if (starts.push(start) > (steps[place] as Step).min) starts.shift();
    }
    return progress;
  });
}
