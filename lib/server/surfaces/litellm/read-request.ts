import { takeTypedReply } from '@/lib/server/decision/approvals/typed-reply';
import { loggable } from '@/lib/server/decision/gateway/context';
import { feedAll } from '@/lib/server/decision/gateway/feeds';
import { newId } from '@/lib/server/platform/ids';
import type { Conversation } from './conversation';
import type { Messages, Scan, ScanAnswer } from './scan';

/** Finds the request's run, and gives provenance the messages and tool results that the run has not seen. */
export async function readRequest(
  conversation: Conversation,
  scan: Scan,
  { opening, prompt, callIds, marks, feeds }: Messages,
): Promise<ScanAnswer> {
  const { agent, caller } = conversation;
  const replied = await takeTypedReply(agent, prompt);
  if (replied) return { action: 'BLOCKED', blocked_reason: replied };

  const [deliveries, heldRun] = await Promise.all([
    conversation.deliveries(opening, callIds),
    conversation.heldRun(opening),
  ]);
  const run_id = caller.run_id ?? deliveries.findLast(Boolean)?.run_id ?? heldRun ?? newId('litellm');
  const decisions = new Map(
    callIds.map((id, at) => [id, deliveries[at]?.run_id === run_id ? deliveries[at].decision_id : undefined]),
  );
  await feedAll(agent, { ...caller, run_id }, feeds, { decisions, seen: await conversation.seen(run_id) });

  const model = scan.model ? loggable(scan.model) : undefined;
  await Promise.all([conversation.keepSeen(run_id, marks), conversation.keepTurn({ run_id, opening, model })]);
  return { action: 'NONE' };
}
