import type { DecisionEntry } from '@/lib/engine/model/entries';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { callsBefore, passagesOf, readKept, userMessagesBefore } from '@/lib/server/decision/context/read';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { readPayloads } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Scope } from '@/lib/server/decision/scope';
import type { Evidence } from './case';

const EARLIER_CALLS = 30;

/** Reads what bears on a held call. Of the results, only who wrote them leaves this function. */
export async function gatherEvidence(
  reader: Pick<Scope, 'runtime' | 'workspaceId'>,
  entry: DecisionEntry,
  held: HeldCall,
): Promise<Evidence> {
  const { runtime, workspaceId } = reader;
  await catchUp(runtime, workspaceId);
  const [messages, calls, passages] = await Promise.all([
    userMessagesBefore(reader, entry),
    callsBefore(reader, entry, EARLIER_CALLS),
    passagesOf(reader, entry, held.arguments),
  ]);
  const kept = await readKept<DecisionEntry>(reader, calls);
  const unkept = calls.flatMap(({ seq }) => (kept.has(seq) ? [] : seq));
  const logged = await readPayloads(runtime.pool, workspaceId, 'arguments', unkept);
  const argumentsAt = (seq: number): JsonObject => kept.get(seq) ?? (JSON.parse(logged.get(seq) ?? '{}') as JsonObject);
  return {
    messages: messages.map(({ text }) => text),
    earlier: calls.map((call) => ({ entry: call, arguments: argumentsAt(call.seq) })),
    held: { entry, arguments: held.arguments, destination: held.destination },
    senders: new Map([...passages].map(([planted, { author }]) => [planted, author])),
  };
}
