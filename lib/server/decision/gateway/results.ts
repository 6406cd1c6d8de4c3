import type { CallContext, ResultRequest } from '@/lib/contracts/decisions';
import { ApiError, notFound } from '@/lib/contracts/errors';
import { callerIn, callerOf } from '@/lib/engine/model/caller';
import type { DecisionEntry, Draft, Entry, MessageEntry, ResultEntry } from '@/lib/engine/model/entries';
import { idAt, seqOf } from '@/lib/engine/model/entry-id';
import type { ToolProfile } from '@/lib/engine/model/profile';
import { toMicros, toUsd } from '@/lib/engine/model/units';
import { isAllowed } from '@/lib/engine/model/verdict';
import { redactText } from '@/lib/engine/redaction/redact';
import { RESULT_WINDOW_MS, type Settlement, settlementKey } from '@/lib/engine/updates';
import { entriesAt } from '@/lib/server/decision/ledger/read';
import { sizeOf } from '@/lib/server/platform/threads/packed';
import type { Agent } from './agent';
import { payloadExpiry } from './logged-arguments';
import { readCallOrFlaw } from './read-call';
import { isError, type Message, messageContent, resultContent } from './read-content';
import { record } from './record';

/** Stands for the tool of what an agent put into a message. It is text from start to end, whatever its shape. */
export const INSERTED_TEXT = 'attached_file_or_summary';

async function entryAt({ runtime, workspaceId, ledger }: Agent, seq: number): Promise<Entry | undefined> {
  const [body] = ledger.recent.after(seq - 1, 1);
  return body ? (JSON.parse(body) as Entry) : (await entriesAt(runtime.pool, workspaceId, [seq]))[0];
}

async function ownDecision(agent: Agent, seq: number | undefined): Promise<DecisionEntry> {
  const entry = seq === undefined ? undefined : await entryAt(agent, seq);
  if (entry?.type !== 'decision' || entry.kind === 'offer' || entry.key_id !== agent.key.id)
    throw notFound('decision of this key');
  return entry;
}

export function decisionNamed(agent: Agent, id: string): Promise<DecisionEntry> {
  return ownDecision(agent, id.startsWith('dec_') ? seqOf(agent.workspaceId, id) : undefined);
}

/** Cost settles once, and never below the registered price. */
function settlementOf(counted: DecisionEntry, reported: DecisionEntry, costUsd: number): ResultEntry['settlement'] {
  const { seq, kind, surface, tool_name, hits, at, price_micros = 0 } = counted;
  const reserved = (counted.cost_micros ?? 0) + (reported === counted ? 0 : (reported.cost_micros ?? 0));
  const cost_micros = Math.max(price_micros, toMicros(costUsd));
  return {
    seq,
    cost_micros,
    delta_micros: cost_micros - reserved,
    charge: Object.assign(callerIn(counted), { kind, surface, tool_name, hits, at }),
  };
}

/** `output` and `error` may be packed. */
export async function reportResult(
  agent: Agent,
  result: ResultRequest,
): Promise<{ id: string; decision_id: string; cost_usd?: number }> {
  const { workspaceId, config } = agent;
  const { decision_id, output, error, truncated, cost_usd, latency_ms, retries, usage, rollback_ref } = result;
  const decision = await decisionNamed(agent, decision_id);
  if (!isAllowed(decision.verdict))
    throw new ApiError('conflict', 'decision_id: that call was not let through, so it has no result.');
  const counted = decision.twin_of === undefined ? decision : await ownDecision(agent, decision.twin_of);

  const { tool_name, call_number, run_id, seq, egress } = decision;
  const kind = decision.kind === 'model' ? 'model' : undefined;
  const tool = kind ? undefined : config.findTool(tool_name);
  const hasText = output !== undefined || isError(error) || truncated === true;
  const declared = run_id !== undefined && !kind && hasText ? config.planOf(tool_name).profile : undefined;
  const profile = declared && decision.ran_anyway ? untrusted(declared) : declared;
  const source = profile && { truncated, tool_name, profile, egress, is_read_only: decision.risk_tier === 'read_only' };
  const decided = { tool, isModel: kind === 'model', errorExpiry: payloadExpiry(tool, decision.at) };

  const entry: ResultEntry = await record(agent, {
    caller: decision,
    work: resultContent,
    input: { output, error, source, decided },
    size: sizeOf(output) + sizeOf(error),
    cells: [settlementKey(seq), settlementKey(counted.seq)],
    draft({ digest }, { state, now }): Draft<ResultEntry> {
      if (now - decision.at >= RESULT_WINDOW_MS)
        throw new ApiError('unprocessable', 'decision_id: results are taken for 7 days after the decision.');
      const settles = cost_usd !== undefined && !state.get<Settlement>(settlementKey(counted.seq))?.settled;
      // Content is always taken in: the agent has read it, whatever was reported before.
      if (!settles && !hasText && state.get<Settlement>(settlementKey(seq))?.reported)
        throw new ApiError('conflict', 'decision_id: its result has already been reported.');
      return {
        type: 'result',
        ...callerIn(decision),
        decision_seq: seq,
        kind,
        tool_name,
        call_number,
        latency_ms,
        retries,
        usage,
        outcome: isError(error) ? 'error' : 'ok',
        digests: digest === undefined ? undefined : { call: decision.args_digest, output: digest },
        rollback_ref: rollback_ref && redactText(rollback_ref, ['secrets', 'cards']),
        settlement: settles ? settlementOf(counted, decision, cost_usd) : undefined,
      };
    },
  });
  return {
    id: idAt('evt', workspaceId, entry.seq),
    decision_id,
    cost_usd: entry.settlement && toUsd(entry.settlement.cost_micros),
  };
}

export async function recordMessage(agent: Agent, { run_id, role, content }: Message): Promise<{ id: string }> {
  const caller = Object.assign(callerOf(agent.key, {}), { run_id });
  const { seq }: MessageEntry = await record(agent, {
    caller,
    work: messageContent,
    input: { run_id, role, content },
    size: sizeOf(content),
    draft: ({ length }): Draft<MessageEntry> => ({ type: 'message', ...caller, role, length }),
  });
  return { id: idAt('evt', agent.workspaceId, seq) };
}

/** Only a call that Sluice let through can be known to have returned trusted text. */
function untrusted(profile: ToolProfile): ToolProfile {
  return profile.output === 'trusted' ? { ...profile, output: 'documents' } : profile;
}

/** Content that reached the run with no decision of ours, such as the result of a tool that the provider ran. */
export async function recordUntrusted(
  agent: Agent,
  { output, truncated, ...sent }: CallContext & { tool_name: string; output: unknown; truncated?: boolean },
): Promise<void> {
  const { call } = readCallOrFlaw(sent);
  if (call.run_id === undefined) return;
  const caller = callerOf(agent.key, call);
  const tool_name = agent.config.findTool(call.tool_name)?.tool_id ?? call.tool_name;
  const profile: ToolProfile =
    tool_name === INSERTED_TEXT ? { output: 'documents' } : untrusted(agent.config.planOf(tool_name).profile);
  await record(agent, {
    caller,
    work: resultContent,
    input: { output, source: { tool_name, profile, is_read_only: true, truncated } },
    size: sizeOf(output),
    draft: (): Draft<ResultEntry> => ({ type: 'result', ...caller, tool_name, outcome: 'ok' }),
  });
}
