import type { Sluice } from './client.js';
import { CallRefused, SluiceError } from './errors.js';
import { verifyReceipt } from './receipts.js';
import { sleep } from './transport.js';
import type { ApprovalStatus, Arguments, Call, Decision, HeldApproval } from './types.js';

export interface ApprovalOptions {
  /** How long to wait for an approver or a deferring budget; by default, as long as they take. */
  approvalTimeoutMs?: number;
  onHold?(approval: HeldApproval): void | Promise<void>;
  /** Answers an approver who asks for more. Without it the question goes to the caller, as a refusal. */
  onQuestion?(question: string, approval: HeldApproval): string | Promise<string>;
  signal?: AbortSignal;
}

const LONG_POLL_SECONDS = 30;
const PAUSE_MS = 1000;
const FATES = { rejected: 'was rejected', expired: 'expired', used: 'was used by another call' };

async function statusOf(
  sluice: Sluice,
  approval: HeldApproval,
  until: number,
  signal?: AbortSignal,
): Promise<ApprovalStatus> {
  const seconds = Math.max(0, Math.min(LONG_POLL_SECONDS, Math.ceil((until - Date.now()) / 1000)));
  try {
    return await sluice.approval(approval.id, seconds, signal);
  } catch (error) {
    // An approval outlasts a restart of Sluice, so the wait does too.
    const isAway = error instanceof SluiceError && error.code === 'unreachable';
    if (!isAway || Date.now() > Date.parse(approval.expires_at)) throw error;
    await sleep(PAUSE_MS, signal);
    return { state: 'pending' };
  }
}

async function awaitApproval(
  sluice: Sluice,
  held: Decision,
  approval: HeldApproval,
  until: number,
  options: ApprovalOptions,
): Promise<void> {
  const { id, tool_id } = approval;
  const waiting = `The call to ${tool_id} is pending approval (${id}) and has not run.`;
  await options.onHold?.(approval);
  do {
    const { state, question, comment } = await statusOf(sluice, approval, until, options.signal);
    if (state === 'approved') return;
    if (state === 'pending') continue;
    if (state !== 'needs_clarification') {
      const message = `Sluice blocked the call to ${tool_id}: its approval ${FATES[state]}. ${comment ?? ''}`.trim();
      throw new CallRefused(`approval_${state}`, message, held, comment ?? undefined);
    }
    if (options.onQuestion) await sluice.reply(id, await options.onQuestion(question ?? '', approval));
    else if (sluice.asked.has(id)) await sleep(PAUSE_MS, options.signal);
    else {
      sluice.asked.add(id);
      throw new CallRefused('approval_question', `${waiting} The approver asks: ${question}`, held, question ?? '');
    }
  } while (Date.now() < until);
  throw new CallRefused('approval_pending', `${waiting} The same call will run once it is approved.`, held);
}

/** Asks until the verdict is final, waiting for approvers and for budgets that defer. */
async function finalDecision(sluice: Sluice, call: Call, options: ApprovalOptions): Promise<Decision> {
  const { approvalTimeoutMs = Infinity, signal } = options;
  const until = Date.now() + approvalTimeoutMs;
  for (let { approval_id } = call; ;) {
    const decision = await sluice.evaluate({ ...call, approval_id }, signal);
    const pauseMs = decision.reason_code === 'deferred' ? (decision.retry_after_seconds ?? 0) * 1000 : 0;
    if (decision.verdict === 'pending_approval' && decision.approval) {
      await awaitApproval(sluice, decision, decision.approval, until, options);
      approval_id = decision.approval.id;
    } else if (!decision.allowed && pauseMs > 0 && Date.now() + pauseMs <= until) await sleep(pauseMs, signal);
    else return decision;
  }
}

/** Gives the decision that lets a call run and the arguments to run it with, after any approval. Otherwise throws. */
export async function authorize(
  sluice: Sluice,
  call: Call & { arguments: Arguments },
  options: ApprovalOptions,
): Promise<{ decision: Decision; approved: Arguments }> {
  const decision = await finalDecision(sluice, call, options);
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
