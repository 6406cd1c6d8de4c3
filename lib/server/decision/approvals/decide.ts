import type { Ruling } from '@/lib/contracts/approvals';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { approvalKey, type ApprovalRecord, isWaiting, passKey, stateOf } from '@/lib/engine/history/approval';
import { HOUR_MS } from '@/lib/engine/model/units';
import { redactText } from '@/lib/engine/redaction/redact';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { approvalSeq, recordAt } from '@/lib/server/decision/gateway/own-approval';
import { readPayload } from '@/lib/server/decision/ledger/read';
import type { Scope } from '@/lib/server/decision/scope';
import { prepareEdit } from './edit';
import { ARGUMENTS_ERASED, isRequester, whyCannotApprove, whyCannotDecide } from './eligibility';
import { heldDecision } from './read';
import { type Step, takeStep } from './steps';
import { trustTargets } from './trust';

const STEPS = { approve: 'approved', reject: 'rejected', clarify: 'clarify' } as const;

const DEFAULT_QUESTION = 'Why is this call needed?';

function repeatOf(record: ApprovalRecord, calls: number | undefined, now: number): Step['repeat'] {
  if (calls === undefined) return undefined;
  if (record.run_id === undefined) throw invalidField('repeat_calls', 'needs a call that belongs to a run');
  return { cell: passKey(record), calls, waivers: record.waivers, until: now + HOUR_MS };
}

export async function decideApproval(scope: Scope, id: string, ruling: Ruling): Promise<void> {
  const { runtime, workspaceId, actor } = scope;
  const seq = approvalSeq(workspaceId, id);
  const entry = await heldDecision(scope, seq);
  const approves = ruling.decision === 'approve';
  const held = await readPayload<HeldCall>(runtime, workspaceId, 'held', seq);
  const edit = held && ruling.arguments && (await prepareEdit(scope, entry, held, ruling.arguments));
  if (ruling.trust_targets && (edit || !entry.planted))
    throw invalidField('trust_targets', 'goes only with an unedited call that provenance held');

  await runtime.ledgers.of(workspaceId).submit({
    cells: () => [approvalKey(seq)],
    run(turn) {
      const record = recordAt(turn, seq);
      const refusal = record && (approves ? whyCannotApprove : whyCannotDecide)(record, actor, turn.config);
      if (refusal) throw new ApiError('forbidden', refusal);
      if (approves && !held && record && isWaiting(stateOf(record, turn.now)))
        throw new ApiError('conflict', ARGUMENTS_ERASED);
      const step: Step = {
        step: STEPS[ruling.decision],
        by: actor.email,
        by_requester: (approves && record && isRequester(record, actor, turn.config)) || undefined,
        comment: ruling.comment
          ? redactText(ruling.comment, ['secrets', 'cards'])
          : ruling.decision === 'clarify'
            ? DEFAULT_QUESTION
            : undefined,
        repeat: record && repeatOf(record, ruling.repeat_calls, turn.now),
        ...edit?.step,
      };
      takeStep(turn, seq, step, edit?.payloads);
    },
  });
  if (ruling.trust_targets) await trustTargets(scope, entry.planted ?? [], held?.arguments ?? {});
}

/** One that is already decided, or not the actor's to decide, is reported and stops no other. */
export async function rejectApprovals(
  scope: Scope,
  ids: string[],
  comment: string | undefined,
): Promise<{ rejected: string[]; skipped: { id: string; message: string }[] }> {
  const rejected: string[] = [];
  const skipped: { id: string; message: string }[] = [];
  const reject = async (id: string): Promise<void> => {
    try {
      await decideApproval(scope, id, { decision: 'reject', comment });
      rejected.push(id);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 429) throw error;
      skipped.push({ id, message: error.message });
    }
  };
  await Promise.all([...new Set(ids)].map(reject));
  return { rejected, skipped };
}
