import { ApiError } from '@/lib/contracts/errors';
import { type ApprovalRecord, isWaiting, stateOf } from '@/lib/engine/history/approval';
import type { ApprovalEntry } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { recordAt } from '@/lib/server/decision/gateway/own-approval';
import type { Payload } from '@/lib/server/decision/ledger/payloads';
import type { Moment } from '@/lib/server/decision/ledger/task';

export type Step = Pick<
  ApprovalEntry,
  'step' | 'by' | 'by_requester' | 'comment' | 'edited_digest' | 'args_digest' | 'repeat' | 'review'
>;

/** An approval given in the last seconds must still leave the agent time to run the call. */
const TIME_TO_REDEEM_MS = 5 * 60_000;
const MAX_THREAD = 40;

function tooLate(record: ApprovalRecord | undefined): ApiError {
  if (record?.overtaken_by)
    return new ApiError(
      'conflict',
      'This call has already gone ahead without approval, so there is nothing to decide.',
    );
  if (!record?.decided) return new ApiError('conflict', 'This approval has expired. The agent has to ask again.');
  const outcome = record.state === 'rejected' ? 'rejected' : 'approved';
  return new ApiError(
    'conflict',
    `This call was already ${outcome} by ${record.reviewed?.released ? 'the reviewer' : record.decided.by}. Your decision did not apply.`,
  );
}

/** Of two who decide at once, the first to reach the log wins and the other gets the 409. */
export function takeStep(moment: Moment, seq: number, step: Step, payloads?: Payload[], evenIfLapsed = false): void {
  const { now, config } = moment;
  const record = recordAt(moment, seq);
  if (!record || !isWaiting(evenIfLapsed ? record.state : stateOf(record, now))) throw tooLate(record);
  if (step.step === 'clarify' && record.thread.length >= MAX_THREAD)
    throw new ApiError('conflict', 'This approval has had all the questions that it can take. Approve or reject it.');
  const { key_id, run_id, tool_name, channels, created_at } = record;
  const lifetime = Math.min(record.expires_at - created_at, TIME_TO_REDEEM_MS);
  const expires_at = step.step === 'approved' ? Math.max(record.expires_at, now + lifetime) : record.expires_at;
  const approval_id = idAt('apr', config.source.workspace_id, seq);
  moment.append(
    {
      v: 1,
      seq: moment.seq,
      at: now,
      type: 'approval',
      approval_id,
      ...step,
      key_id,
      run_id,
      tool_name,
      channels,
      prompted: record.prompted,
      expires_at,
      closes: step.step === 'rejected' ? record.replaces : undefined,
      refuses: step.step === 'rejected' ? record.waivers : undefined,
    },
    payloads,
  );
}
