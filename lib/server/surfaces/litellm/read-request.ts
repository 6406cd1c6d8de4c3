import type { CallContext } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import { sortMessage } from '@/lib/engine/provenance';
import { isObject } from '@/lib/engine/values/json-path';
import { takeTypedReply } from '@/lib/server/decision/approvals/typed-reply';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { loggable } from '@/lib/server/decision/gateway/context';
import { INSERTED_TEXT, recordMessage, recordUntrusted, reportResult } from '@/lib/server/decision/gateway/results';
import { newId } from '@/lib/server/platform/ids';
import type { Conversation } from './conversation';
import type { Message, Scan, ScanAnswer } from './scan';

const MARK_LENGTH = 10;
/** A long history arrives in several commits, so that it cannot fill the workspace's queue. */
const MESSAGES_AT_ONCE = 200;

type RunContext = CallContext & { run_id: string };

/** `truncated` says that it has a document, which the model reads and provenance cannot. */
function contentOf({ content }: Message): { texts: string[]; truncated?: true } {
  if (!Array.isArray(content)) return { texts: typeof content === 'string' ? [content] : [] };
  const parts = content.filter(isObject);
  const hasDocument = parts.some(({ type }) => !/text|image|audio|video/.test(String(type)));
  const texts = parts.flatMap(({ text }) => (typeof text === 'string' ? text : []));
  return { texts, truncated: hasDocument || undefined };
}

async function feedPrompt(agent: Agent, context: RunContext, message: Message): Promise<void> {
  const { texts, truncated } = contentOf(message);
  const role = message.role === 'user' ? 'user' : 'system';
  const { typed, inserted } =
    role === 'user' ? sortMessage(texts, { isCodingAgent: false }) : { typed: texts, inserted: [] };
  const [content, output] = [typed.join('\n'), inserted.join('\n')];
  await Promise.all([
    content && recordMessage(agent, { run_id: context.run_id, role, content }),
    (output || truncated) && recordUntrusted(agent, { ...context, tool_name: INSERTED_TEXT, output, truncated }),
  ]);
}

async function feedResult(
  agent: Agent,
  context: RunContext,
  message: Message,
  call: { name?: string | null; decision_id?: string },
): Promise<unknown> {
  const { texts, truncated } = contentOf(message);
  const read = { output: texts.join('\n'), truncated };
  const asUntrusted = (): Promise<void> =>
    recordUntrusted(agent, { ...context, ...read, tool_name: loggable(call.name ?? message.name ?? 'unknown') });
  if (!call.decision_id) return asUntrusted();
  // The decision may be too old, or an earlier key's; the model reads the result all the same.
  return reportResult(agent, { decision_id: call.decision_id, ...read }).catch((error: unknown) =>
    error instanceof ApiError && error.status < 429 ? asUntrusted() : Promise.reject(error),
  );
}

/** Finds the request's run, and gives provenance the messages and tool results that the run has not seen. */
export async function readRequest(conversation: Conversation, scan: Scan): Promise<ScanAnswer> {
  const { agent, caller } = conversation;
  const messages = scan.structured_messages ?? [];
  const last = messages.at(-1);
  const replied = last?.role === 'user' && (await takeTypedReply(agent, contentOf(last).texts.join('\n')));
  if (replied) return { action: 'BLOCKED', blocked_reason: replied };

  const markOf = (message: Message | undefined): string =>
    agent.runtime.keyring.digest('turn', JSON.stringify(message ?? null)).slice(0, MARK_LENGTH);
  const opening = markOf(messages.find(({ role }) => role === 'user'));
  const names = new Map(
    messages.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => [call.id ?? '', call.function?.name]),
  );
  const ids = [...names.keys()];
  const [deliveries, heldRun] = await Promise.all([
    conversation.deliveries(opening, ids),
    conversation.heldRun(opening),
  ]);
  const run_id = caller.run_id ?? deliveries.findLast(Boolean)?.run_id ?? heldRun ?? newId('litellm');
  const decisions = new Map(
    ids.map((id, at) => [id, deliveries[at]?.run_id === run_id ? deliveries[at].decision_id : undefined]),
  );

  const context = { ...caller, run_id };
  const feed = (message: Message): Promise<unknown> => {
    if (['system', 'developer', 'user'].includes(message.role)) return feedPrompt(agent, context, message);
    const id = message.tool_call_id ?? '';
    return feedResult(agent, context, message, { name: names.get(id), decision_id: decisions.get(id) });
  };
  const inputs = new Map(
    messages.filter(({ role }) => role !== 'assistant').map((message) => [markOf(message), message]),
  );
  const seen = await conversation.seen(run_id);
  const unseen = [...inputs].flatMap(([mark, message]) => (seen.has(mark) ? [] : message));
  while (unseen.length > 0) await Promise.all(unseen.splice(0, MESSAGES_AT_ONCE).map(feed));

  const model = scan.model ? loggable(scan.model) : undefined;
  await Promise.all([
    conversation.keepSeen(run_id, [...inputs.keys()]),
    conversation.keepTurn({ run_id, opening, model }),
  ]);
  return { action: 'NONE' };
}
