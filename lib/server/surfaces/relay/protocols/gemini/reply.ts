import { addCounts } from '../add-counts';
import { endsCleanly, noticeOf } from '../calls';
import { countOf, isObject, type Json, objectOf, objectsOf, stringOf } from '../json';
import type { HistoryItem, ModelReply, Outcome, ToolCall, ToolResult } from '../protocol';
import { callNamer, hostedResult, isCall, partsOf, withArguments, wordsOf } from './parts';
import { entriesOfTurn } from './transcript';
import { readUsage } from './usage';

/** One of the replies that a request asked for, gathered from every chunk. */
interface Candidate {
  parts: Json[];
  calls: Json[];
  /** Its last piece. */
  last: Json;
  finishReason?: unknown;
}

export function candidatesIn(chunks: Json[]): Candidate[] {
  const byIndex = new Map<number, Candidate>();
  for (const chunk of chunks)
    objectsOf(chunk.candidates).forEach((piece, position) => {
      const index = countOf(piece.index ?? position);
      const candidate = byIndex.get(index) ?? { parts: [], calls: [], last: piece };
      for (const part of partsOf(piece.content)) {
        candidate.parts.push(part);
        if (isCall(part)) candidate.calls.push(part);
      }
      byIndex.set(index, { ...candidate, last: piece, finishReason: piece.finishReason ?? candidate.finishReason });
    });
  return [...byIndex.values()];
}

function callsOf({ calls, finishReason }: Candidate): ToolCall[] {
  const nameCall = callNamer();
  return calls.map((part, position) => {
    const call = objectOf(part.functionCall);
    const cutShort = !call.args && position === calls.length - 1 && !endsCleanly(finishReason);
    const { args = {} } = call;
    return {
      id: stringOf(call.id) || nameCall(call),
      type: 'functionCall',
      name: stringOf(call.name) || 'functionCall',
      arguments: isObject(args) && call.name && !cutShort && !call.partialArgs && !call.willContinue ? args : undefined,
    };
  });
}

/** The sources that a search or a retrieval read. */
function groundingIn(chunks: Json[]): ToolResult[] {
  const sources = chunks
    .flatMap(({ candidates }) => objectsOf(candidates))
    .flatMap(({ groundingMetadata }) => objectsOf(objectOf(groundingMetadata).groundingChunks));
  const toolName = sources.some(({ retrievedContext }) => retrievedContext) ? 'file_search' : 'web_search';
  return sources.length > 0 ? [{ role: 'result', toolName, output: sources }] : [];
}

/** The parts that take the place of each call of a candidate. */
function replacementsOf({ calls, parts }: Candidate, outcomes: Outcome[]): Map<Json, Json[]> {
  const replacements = new Map<Json, Json[]>();
  const kept = calls.flatMap((part, position) => {
    const outcome = outcomes[position];
    replacements.set(part, []);
    if (!outcome || 'removed' in outcome) return [];
    const rebuilt = withArguments(part, outcome.arguments ?? {});
    replacements.set(part, [rebuilt]);
    return [rebuilt];
  });
  const [first] = calls;
  if (!first) return replacements;
  const notice = noticeOf(outcomes);
  const said: Json = { text: wordsOf(parts).join('') ? `\n\n${notice}` : notice };
  // Only a turn's first call is signed, and the next request is refused unless its first call is.
  if (first.thoughtSignature) (kept[0] ?? said).thoughtSignature ??= first.thoughtSignature;
  return notice ? replacements.set(first, [said, ...(replacements.get(first) ?? [])]) : replacements;
}

/** Undefined for a chunk of which nothing is left: SDKs drop the whole turn from a chat if one is empty. */
function rebuild(chunk: Json, replacements: Map<Json, Json[]>, lasts: Set<Json>): Json | undefined {
  if (!chunk.candidates) return chunk;
  const candidates = objectsOf(chunk.candidates).flatMap((piece) => {
    if (!partsOf(piece.content).some(isCall)) return [piece];
    const parts = partsOf(piece.content).flatMap((part) => replacements.get(part) ?? [part]);
    if (parts.length === 0 && !lasts.has(piece) && !piece.finishReason) return [];
    return [{ ...piece, content: { ...objectOf(piece.content), parts: parts.length > 0 ? parts : [{ text: '' }] } }];
  });
  return candidates.length > 0 || objectsOf(chunk.candidates).length === 0 ? { ...chunk, candidates } : undefined;
}

/** A reply, whole or in chunks. `write` is given those from `unsent` on, with the outcomes applied. */
export function replyOf(chunks: Json[], unsent: number, write: (chunks: Json[]) => string): ModelReply {
  const candidates = candidatesIn(chunks);
  const calls = candidates.flatMap(callsOf);
  function replaced(outcomes: Outcome[]): Map<Json, Json[]> {
    const rest = [...outcomes];
    return new Map(candidates.flatMap((each) => [...replacementsOf(each, rest.splice(0, each.calls.length))]));
  }
  function delivered(outcomes: Outcome[]): Json[][] {
    const replacements = replaced(outcomes);
    return candidates.map(({ parts }) => parts.flatMap((part) => replacements.get(part) ?? [part]));
  }
  return {
    calls,
    results: [...candidates.flatMap(({ parts }) => parts.flatMap(hostedResult)), ...groundingIn(chunks)],
    usage: readUsage(chunks),
    history: (outcomes) =>
      delivered(outcomes).map((parts): HistoryItem => ({ role: 'assistant', text: wordsOf(parts).join('') })),
    deliveredIds: (outcomes) =>
      delivered(outcomes).flatMap((parts) =>
        parts
          .filter(isCall)
          .map(({ functionCall }) => objectOf(functionCall))
          .map(callNamer()),
      ),
    reported: objectOf(chunks.findLast(({ usageMetadata }) => usageMetadata)?.usageMetadata),
    entries(outcomes) {
      const [only, ...others] = candidates;
      const isWhole = only && others.length === 0 && calls.every((call) => call.arguments);
      return isWhole ? entriesOfTurn(only.parts, outcomes) : undefined;
    },
    render(outcomes, spent) {
      const [replacements, lasts] = [replaced(outcomes), new Set(candidates.map(({ last }) => last))];
      const rebuilt = chunks.slice(unsent).flatMap((chunk) => {
        const left = rebuild(chunk, replacements, lasts);
        if (!left) return [];
        return [left.usageMetadata ? { ...left, usageMetadata: addCounts(spent, left.usageMetadata) } : left];
      });
      return write(rebuilt);
    },
  };
}
