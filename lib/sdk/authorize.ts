import type { Sluice } from './client.js';
import { CallRefused, SluiceError } from './errors.js';
import { verifyReceipt } from './receipts.js';
import { sleep } from './transport.js';
import type { Arguments, Call, Decision, HeldApproval } from './types.js';

export interface ApprovalOptions {
  /** How long to wait for an approver; by default, until the approval expires. */
  approvalTimeoutMs?: number;
  onHold?(approval: HeldApproval): void | Promise<void>;
  /** Answers an approver who asks for more. Without it the call keeps waiting for their decision. */
  onQuestion?(question: string, approval: HeldApproval): string | Promise<string>;
  signal?: AbortSignal;
}

const LONG_POLL_SECONDS = 30;
const QUESTION_POLL_MS = 1000;

async function awaitApproval(
  sluice: Sluice,
  held: Decision,
  approval: HeldApproval,
  options: ApprovalOptions,
): Promise<void> {
  const { approvalTimeoutMs = Infinity, signal } = options;
  const { id, tool_id } = approval;
  const until = Date.now() + approvalTimeoutMs;
  await options.onHold?.(approval);
  do {
    const seconds = Math.max(0, Math.min(LONG_POLL_SECONDS, Math.ceil((until - Date.now()) / 1000)));
    const { state, question, comment } = await sluice.approval(id, seconds, signal);
    if (state === 'approved') return;
    if (state === 'needs_clarification') {
      if (options.onQuestion) await sluice.reply(id, await options.onQuestion(question ?? '', approval));
      else await sleep(QUESTION_POLL_MS, signal);
    } else if (state !== 'pending') {
      const fate = { rejected: 'was rejected', expired: 'expired', used: 'was used by another call' }[state];
      const message = `Sluice blocked the call to ${tool_id}: its approval ${fate}.${comment ? ` ${comment}` : ''}`;
      throw new CallRefused(`approval_${state}`, message, held);
    }
  } while (Date.now() < until);
  const message = `The call to ${tool_id} is pending approval (${id}) and has not run. The same call will run once it is approved.`;
  throw new CallRefused('approval_pending', message, held);
}

/** Gives the decision that lets a call run and the arguments to run it with, after any approval. Otherwise throws. */
export async function authorize(
  sluice: Sluice,
  call: Call & { arguments: Arguments },
  options: ApprovalOptions,
): Promise<{ decision: Decision; approved: Arguments }> {
  let decision = await sluice.evaluate(call, options.signal);
  while (decision.verdict === 'pending_approval' && decision.approval) {
    await awaitApproval(sluice, decision, decision.approval, options);
    decision = await sluice.evaluate({ ...call, approval_id: decision.approval.id }, options.signal);
  }
  if (decision.allowed !== true) {
    throw new CallRefused('denied', `Sluice blocked the call to ${call.tool_name}. ${decision.reason}`, decision);
  }
  const approved = decision.arguments ?? call.arguments;
  if (sluice.receiptKeys) {
    const claims = await verifyReceipt(decision.receipt ?? '', approved, sluice.receiptKeys);
    const sameCall =
      claims.decision_id === decision.decision_id &&
      (claims.run_id ?? '') === (call.run_id ?? sluice.context.run_id ?? '');
    if (!sameCall) throw new SluiceError('invalid_receipt', 'The receipt is for another decision.');
  }
  return { decision, approved };
}
