// A hook or a guardrail carries only prompts and calls, so the answer to an approver's question is typed into one.
import { LONGEST_REMARK } from '@/lib/contracts/approvals';
import { ApiError } from '@/lib/contracts/errors';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { explainHold, type HoldStatus, isOpen } from '@/lib/server/decision/gateway/hold';
import { replyToApprover } from './agent-side';

const TYPED_REPLY = /^\s*sluice reply (apr_\w+):?\s/i;

/** Why a call did not run, and what to do about it. `link` leads to the approval, and `where` says where to type an answer. */
export function adviseOn(status: HoldStatus, link: string, where: string): string {
  if (!isOpen(status)) return explainHold(status);
  const next = status.question
    ? `\nTo answer, ${where}: sluice reply ${status.id} "YOUR ANSWER"\n`
    : ` An approver can decide at ${link}. `;
  return `${explainHold(status)}${next}The same call will run once it is approved.`;
}

/** If the text is `sluice reply ID ANSWER`, passes the answer on and says what came of it. */
export async function takeTypedReply(agent: Agent, text: unknown): Promise<string | undefined> {
  const found = typeof text === 'string' ? TYPED_REPLY.exec(text) : null;
  if (!found) return undefined;
  const [command, id = ''] = found;
  const typed = found.input.slice(command.length).trim();
  const answer = typed.replace(/^(["'])(.*)\1$/s, '$2').trim();
  if (!answer || answer.length > LONGEST_REMARK)
    return `Sluice did not pass this on. An answer has 1 to ${LONGEST_REMARK} characters.`;
  try {
    await replyToApprover(agent, id, answer);
    return 'Sluice gave your answer to the approver. Now make the held call again, exactly as before.';
  } catch (error) {
    if (!(error instanceof ApiError) || ![404, 409].includes(error.status)) throw error;
    return `Sluice did not pass this on. ${error.message}`;
  }
}
