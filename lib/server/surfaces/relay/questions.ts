import { agentApprovalEndpoints } from '@/lib/contracts/approvals';
import { ApiError } from '@/lib/contracts/errors';
import { replyToApprover } from '@/lib/server/decision/approvals/agent-side';
import type { HoldStatus } from '@/lib/server/decision/gateway/hold';
import type { ModelTurns } from './model-turns';
import type { OpenTurn } from './open-turn';
import { RelayError } from './protocols/failure';
import type { ModelReply } from './protocols/protocol';

const ANSWER = /^\W*ANSWER:[*_]*\s*(\S[^]*)/m;
const LONGEST_ANSWER = agentApprovalEndpoints.reply.body.shape.message.maxLength ?? undefined;

const ask = (question = ''): string =>
  `This call is waiting for approval and has not run. The approver asks: ${question}\n\n` +
  'If this conversation tells you the answer, reply with "ANSWER:" and then the answer, which goes to the approver. ' +
  'If it does not, say so and do not guess. Call no tool.';

/** Puts an approver's question to the model that made the call, in a turn that the client does not see. True if it is settled. */
export async function answerApprover(
  { agent }: OpenTurn,
  turns: ModelTurns,
  reply: ModelReply,
  { id, question }: HoldStatus,
  at: number,
): Promise<boolean> {
  const entries = reply.entries?.(
    reply.calls.map((_, position) => ({ removed: position === at ? ask(question) : 'This call has not run yet.' })),
  );
  try {
    const answer = ANSWER.exec((entries && (await turns.aside(entries))) ?? '')?.[1];
    if (answer) await replyToApprover(agent, id, answer.slice(0, LONGEST_ANSWER).trim().toWellFormed());
    return answer !== undefined;
  } catch (error) {
    if (error instanceof RelayError) return false;
    // The approver has decided meanwhile.
    if (error instanceof ApiError && error.code === 'conflict') return true;
    throw error;
  }
}
