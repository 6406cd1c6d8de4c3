import type { CallContext, MessageRequest, ResultRequest } from '@/lib/contracts/decisions';
import { ApiError, notFound } from '@/lib/contracts/errors';
import { memoryKey, runKey } from '@/lib/engine/history/run';
import { callerIn, callerOf } from '@/lib/engine/model/caller';
import type { Caller, DecisionEntry, Draft, MessageEntry, ResultEntry } from '@/lib/engine/model/entries';
import { idAt, seqOf } from '@/lib/engine/model/entry-id';
import type { ToolProfile } from '@/lib/engine/model/profile';
import { toMicros, toUsd } from '@/lib/engine/model/units';
import { isAllowed } from '@/lib/engine/model/verdict';
import { readMessage, readResult, type MemoryUpdate } from '@/lib/engine/provenance';
import { redactAndCut, redactJson, redactText } from '@/lib/engine/redaction/redact';
import { RESULT_WINDOW_MS, type Settlement, settlementKey } from '@/lib/engine/updates';
import { keepMessage, keepResult, type Keepsake } from '@/lib/server/decision/context/keep';
import { placed } from '@/lib/server/decision/ledger/append';
import { FINGERPRINTS_KEPT_MS, makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import { entriesAt } from '@/lib/server/decision/ledger/read';
import type { Moment } from '@/lib/server/decision/ledger/task';
import { activeKey, type Agent } from './agent';
import { hashOutput } from './hash-json';
import { payloadExpiry } from './logged-arguments';
import { readCallOrFlaw } from './read-call';

const LOGGED_ERROR_LENGTH = 200;
/** Stands for the tool of what an agent put into a message. It is text from start to end, whatever its shape. */
export const INSERTED_TEXT = 'attached_file_or_summary';

/** Appends an entry with the fingerprints of its content. The content itself is kept only if the workspace opted in. */
async function record<E extends ResultEntry | MessageEntry>(
  agent: Agent,
  caller: Caller,
  remembered: MemoryUpdate | undefined,
  cells: string[],
  draft: (moment: Moment) => Draft<E>,
  { further = [], keepsake }: { further?: Payload[]; keepsake?: Keepsake } = {},
): Promise<E> {
  const { runtime, workspaceId, ledger, key } = agent;
  const expiry = runtime.ledgers.now(workspaceId) + FINGERPRINTS_KEPT_MS;
  const payloads = remembered ? [makePayload(runtime.keyring, workspaceId, 'fingerprints', remembered, expiry)] : [];
  // Made on arrival, so that encrypting delays no other call.
  const kept = keepsake?.(agent.config.source.settings) ?? [];
  return ledger.submit({
    chars: [...payloads, ...kept].reduce((sum, { data }) => sum + data.length, 0),
    cells: () => [...cells, runKey(caller), ...(remembered ? [memoryKey(caller)] : [])],
    run(moment) {
      activeKey(moment.config, key.id, moment.now);
      const entry = placed<E>(draft(moment), moment.seq, moment.now);
      moment.append(entry, [...payloads, ...further, ...(keepsake?.(moment.config.source.settings) ?? [])], remembered);
      return entry;
    },
  });
}

async function ownDecision(
  { runtime, workspaceId, ledger, key }: Agent,
  seq: number | undefined,
): Promise<DecisionEntry> {
  const entry =
    seq === undefined
      ? undefined
      : (ledger.recent.after(seq - 1, 1)[0] ?? (await entriesAt(runtime.pool, workspaceId, [seq]))[0]);
  if (entry?.type !== 'decision' || entry.kind === 'offer' || entry.key_id !== key.id)
    throw notFound('decision of this key');
  return entry;
}

function errorText(error: unknown): string | undefined {
  if (error === undefined || error === null || error === false || error === '') return undefined;
  return typeof error === 'string' ? error : JSON.stringify(error);
}

/** An object is masked before it becomes text, while its fields' names still say what they hold. */
function loggedError(error: unknown): string {
  const masked = redactJson({ error }, { limits: { text: 1000, total: 2000 } }).error;
  return redactAndCut(errorText(masked) ?? '', LOGGED_ERROR_LENGTH)
    .replaceAll('\0', '')
    .toWellFormed();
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

export async function reportResult(
  agent: Agent,
  result: ResultRequest,
): Promise<{ id: string; decision_id: string; cost_usd?: number }> {
  const { workspaceId, config, hashing } = agent;
  const { decision_id, output, truncated, cost_usd, latency_ms, retries, usage, rollback_ref } = result;
  const decision = await ownDecision(
    agent,
    decision_id.startsWith('dec_') ? seqOf(workspaceId, decision_id) : undefined,
  );
  if (!isAllowed(decision.verdict))
    throw new ApiError('conflict', 'decision_id: that call was not let through, so it has no result.');
  const counted = decision.twin_of === undefined ? decision : await ownDecision(agent, decision.twin_of);

  const { tool_name, call_number, run_id, seq } = decision;
  const kind = decision.kind === 'model' ? 'model' : undefined;
  const tool = kind ? undefined : config.findTool(tool_name);
  const { profile } = config.planOf(tool_name);
  const error = errorText(result.error);
  const hasText = output !== undefined || error !== undefined || truncated === true;
  const hasContent = run_id !== undefined && !kind && hasText;
  const remembered = hasContent
    ? readResult(
        output,
        {
          error,
          truncated,
          tool_name,
          profile: decision.ran_anyway ? untrusted(profile) : profile,
          egress: decision.egress,
          is_read_only: decision.risk_tier === 'read_only',
        },
        hashing.keyed,
      )
    : undefined;
  const hasOutput = output !== undefined && error === undefined && !kind;
  const digests = hasOutput ? { call: decision.args_digest, output: hashing.keyed(hashOutput(output)) } : undefined;
  const keepsText = error !== undefined && tool?.logging_mode !== 'none' && tool?.logging_mode !== 'hashed';
  const expiry = payloadExpiry(tool, decision.at);
  const logged = keepsText
    ? [makePayload(agent.runtime.keyring, workspaceId, 'error', loggedError(result.error), expiry)]
    : [];

  const entry = await record<ResultEntry>(
    agent,
    decision,
    remembered,
    [settlementKey(seq), settlementKey(counted.seq)],
    ({ state, now }) => {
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
        outcome: error === undefined ? 'ok' : 'error',
        digests,
        rollback_ref: rollback_ref && redactText(rollback_ref, ['secrets', 'cards']),
        settlement: settles ? settlementOf(counted, decision, cost_usd) : undefined,
      };
    },
    { further: logged, keepsake: remembered && keepResult(agent, tool, output ?? error ?? '') },
  );
  return {
    id: idAt('evt', workspaceId, entry.seq),
    decision_id,
    cost_usd: entry.settlement && toUsd(entry.settlement.cost_micros),
  };
}

export async function recordMessage(agent: Agent, { run_id, role, content }: MessageRequest): Promise<{ id: string }> {
  const caller = { ...callerOf(agent.key, {}), run_id };
  const remembered = readMessage(content, agent.hashing.keyed);
  const draft: Draft<MessageEntry> = { type: 'message', ...caller, role, length: content.length };
  const keepsake = role === 'user' ? keepMessage(agent, content) : undefined;
  const { seq } = await record<MessageEntry>(agent, caller, remembered, [], () => draft, { keepsake });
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
  const remembered = readResult(output, { tool_name, profile, is_read_only: true, truncated }, agent.hashing.keyed);
  await record<ResultEntry>(agent, caller, remembered, [], () => ({
    type: 'result',
    ...caller,
    tool_name,
    outcome: 'ok',
  }));
}
