import type { DecisionEntry, Review } from '@/lib/engine/model/entries';
import { toMicros } from '@/lib/engine/model/units';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { readPayload } from '@/lib/server/decision/ledger/read';
import type { Scope } from '@/lib/server/decision/scope';
import { writeCase } from './case';
import { gatherEvidence } from './gather';
import { INSTRUCTIONS } from './instructions';
import { readOpinion } from './opinion';

/** The model's opinion and its reason. With no `decision`, the reason says why there is none. */
export type Outcome = Review & { reason: string };

const TIMEOUT_MS = 30_000;
/** Whoever approves a call must see all that will run, so a longer one is not shown in part. */
const LONGEST_CALL = 24_000;

export async function consult(
  reader: Pick<Scope, 'runtime' | 'workspaceId'>,
  entry: DecisionEntry,
  model: string,
): Promise<Outcome> {
  const { runtime, workspaceId } = reader;
  const held = await readPayload<HeldCall>(runtime, workspaceId, 'held', entry.seq);
  if (!held) return { model, reason: "The call's arguments have been erased." };
  if (JSON.stringify(held).length > LONGEST_CALL)
    return { model, reason: 'The call is too long to show to the reviewer whole.' };
  const evidence = await gatherEvidence(reader, entry, held);
  if (evidence.messages.length === 0)
    return { model, reason: "None of the user's words are kept for this run, so nothing says what was asked for." };

  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any([timeout, runtime.stopping]);
  const started = performance.now();
  const question = { model, instructions: INSTRUCTIONS, text: writeCase(evidence), signal };
  const answer = await runtime.models.ask(runtime, workspaceId, question);
  const { usage, cost_usd, simulated } = answer;
  const latency_ms = Math.round(performance.now() - started);
  const asked = { model, usage, cost_micros: cost_usd && toMicros(cost_usd), latency_ms, simulated };
  if ('failure' in answer) {
    const reason = timeout.aborted ? `The model did not answer within ${TIMEOUT_MS / 1000} seconds.` : answer.failure;
    return { ...asked, reason };
  }
  return { ...asked, ...(readOpinion(answer.text) ?? { reason: "The model's answer was not of the required form." }) };
}
