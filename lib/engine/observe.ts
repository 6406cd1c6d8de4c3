import { type Egress, findEgress, leavesByItself } from './destinations';
import type { DecisionEntry } from './entries';
import { isObject, type JsonObject } from './json-path';
import type { Matcher } from './matcher';
import type { Plan } from './plan';

/** What the content of a call says, in the form that is logged. */
export interface Observation extends Egress {
  /** Why the arguments cannot be accepted. */
  problem?: string;
  hits?: string[];
  unsure?: string[];
  /** A condition had to be run on logged arguments that are not the whole of what was sent. */
  guessed?: true;
}

/** A logged decision, for judging it again when its arguments may be redacted or gone. */
export interface Precedent {
  entry: DecisionEntry;
  /** The plan's matchers that did not exist when the decision was made, so that `hits` lacks their outcome. */
  unrecorded: Matcher[];
  /** Whether the arguments given are the ones that were sent. */
  hasArguments: boolean;
}

export const NO_ARGUMENTS: JsonObject = Object.freeze({});

/** Arguments are an object, or the JSON text of one as a model writes it. Anything else is undefined. */
export function readArguments(sent: unknown): JsonObject | undefined {
  if (sent === undefined || sent === null) return NO_ARGUMENTS;
  if (typeof sent !== 'string') return isObject(sent) ? sent : undefined;
  try {
    const parsed: unknown = sent.trim() === '' ? NO_ARGUMENTS : JSON.parse(sent);
    return isObject(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

function record(observation: Observation, matcherId: string, truth: boolean | undefined): void {
  if (truth !== false) (observation.hits ??= []).push(matcherId);
  if (truth === undefined) (observation.unsure ??= []).push(matcherId);
}

export function observe(plan: Plan, args: JsonObject, destination: string | undefined): Observation {
  const { egress, destinations } = findEgress(args, destination, plan.tool);
  const observation: Observation = {
    egress,
    destinations,
    problem: plan.checkSchema?.(args),
    hits: undefined,
    unsure: undefined,
  };
  plan.candidates(args, (matcher) => record(observation, matcher.id, matcher.test(args, observation)));
  return observation;
}

export function observeAgain(
  plan: Plan,
  args: JsonObject,
  { entry, unrecorded, hasArguments }: Precedent,
): Observation {
  const observation: Observation = {
    egress: entry.egress === true || leavesByItself(plan.tool),
    destinations: entry.destinations ?? [],
    problem: entry.matches?.find(({ reason_code }) => reason_code === 'invalid_arguments')?.detail,
  };
  for (const id of entry.hits ?? []) {
    const matcher = plan.matchers.get(id);
    if (matcher && !unrecorded.includes(matcher))
      record(observation, id, entry.unsure?.includes(id) ? undefined : true);
  }
  for (const matcher of unrecorded) {
    const truth = matcher.test(args, observation);
    const isGuess = matcher.readsArguments && !hasArguments;
    if (isGuess) observation.guessed = true;
    record(observation, matcher.id, isGuess ? truth === true : truth);
  }
  return observation;
}
