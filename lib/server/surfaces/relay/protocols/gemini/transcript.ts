import { applyOutcomes } from '../calls';
import { type Json, objectOf, objectsOf } from '../json';
import type { Outcome, Transcript } from '../protocol';
import { itemsOf } from './history';
import { declaredIn } from './offers';
import { isCall, isModels, partsOf, withArguments } from './parts';

/**
 * Responses are matched to calls by their order. So among the relay's own, a part `{ awaited: name }` keeps the place
 * of each that the client is to give.
 */
export function entriesOfTurn(parts: Json[], outcomes: Outcome[]): Json[] {
  const calls = parts.filter(isCall).map(({ functionCall }) => objectOf(functionCall));
  const all = outcomes.map((outcome) => ('removed' in outcome ? { arguments: undefined } : outcome));
  const responses = calls.map(({ id, name }, at) => {
    const outcome = outcomes[at];
    return outcome && 'removed' in outcome
      ? { functionResponse: { id, name, response: { error: outcome.removed } } }
      : { awaited: name };
  });
  const said = applyOutcomes(parts, all, isCall, withArguments).filter(
    (part) => part.text !== '' || part.thoughtSignature,
  );
  return [
    { role: 'model', parts: said },
    ...(responses.some((each) => each.functionResponse) ? [{ role: 'user', parts: responses }] : []),
  ];
}

function filled(places: Json[], given: Json[]): Json[] {
  const byName = new Map<unknown, Json[]>(places.map(({ awaited }) => [awaited ?? null, []]));
  for (const part of given.toReversed()) byName.get(objectOf(part.functionResponse).name)?.push(part);
  const parts = places.flatMap<Json>((place) => (place.awaited ? (byName.get(place.awaited)?.pop() ?? []) : [place]));
  return [...new Set([...parts, ...given])];
}

const hasPlaces = (content: Json | undefined): boolean => partsOf(content).some(({ awaited }) => awaited);
const hasResponses = (content: Json | undefined): boolean => partsOf(content).some((part) => part.functionResponse);

/** The responses to one turn's calls belong in one content. */
function joinResponses(contents: Json[]): Json[] {
  const joined: Json[] = [];
  for (let at = 0; at < contents.length; at++) {
    const content = contents[at] as Json;
    const given: Json[][] = [];
    if (hasPlaces(content)) while (hasResponses(contents[at + 1])) given.push(partsOf(contents[++at]));
    joined.push(hasPlaces(content) ? { ...content, parts: filled(partsOf(content), given.flat()) } : content);
  }
  return joined;
}

export const transcript: Transcript = {
  entriesOf: ({ contents }) => objectsOf(contents),
  withEntries: (request, contents) => ({ ...request, contents: joinResponses(contents) }),
  itemsOf,
  isModels,
  forcesTool({ toolConfig, tools }) {
    const { mode, allowedFunctionNames } = objectOf(objectOf(toolConfig).functionCallingConfig);
    return /^any$/i.test(String(mode)) && [allowedFunctionNames ?? declaredIn(objectsOf(tools))].flat().length === 1;
  },
  withToolChoice: (request, choice) => ({
    ...request,
    toolConfig: { ...objectOf(request.toolConfig), functionCallingConfig: { mode: choice.toUpperCase() } },
  }),
};
