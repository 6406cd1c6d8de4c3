import type { ApprovalContext } from '@/lib/contracts/approvals';
import { can } from '@/lib/contracts/roles';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { masking, maskProse, oddSecretsIn, secretsIn } from '@/lib/engine/redaction/prose';
import { redactAndCut } from '@/lib/engine/redaction/redact';
import { passagesOf, userMessagesBefore } from '@/lib/server/decision/context/read';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { readPayload } from '@/lib/server/decision/ledger/read';
import type { Scope } from '@/lib/server/decision/scope';

const AUTHOR_LENGTH = 200;

/** What the user asked for and what planted the call's targets. It was kept for approvers, so only they read it. */
export async function contextFor(scope: Scope, entry: DecisionEntry): Promise<ApprovalContext> {
  if (!can(scope.actor, 'approvals:decide')) return { user_messages: [], passages: [] };
  const held = await readPayload<HeldCall>(scope.runtime, scope.workspaceId, 'held', entry.seq);
  const args = held?.arguments ?? {};
  const [messages, passages] = await Promise.all([
    userMessagesBefore(scope, entry),
    held ? passagesOf(scope, entry, args) : [],
  ]);
  // What is masked in the call must not be readable beside it.
  const [maskMessage, maskSentence] = [masking(oddSecretsIn(args)), masking(secretsIn(args))];
  return {
    user_messages: messages.map(({ at, text }) => ({ at, text: maskMessage(text) })),
    passages: [...passages].map(([{ path, origin }, { sentence, author }]) => ({
      path,
      sentence: maskProse(maskSentence(sentence)),
      author: author === undefined ? null : redactAndCut(author, AUTHOR_LENGTH, ['secrets', 'cards']),
      tool_name: origin?.tool_name ?? null,
      call_number: origin?.call_number ?? null,
    })),
  };
}
