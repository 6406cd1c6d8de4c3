import type { ApprovalInput } from '@/lib/contracts/approvals';
import { type ApprovalRecord, awaitsReview, isWaiting, stateOf } from '@/lib/engine/history/approval';
import { isFrozenBy } from '@/lib/engine/checks/freezes';
import type { Freeze } from '@/lib/engine/model/config-types';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { toUsd } from '@/lib/engine/model/units';
import { describeOutline } from '@/lib/engine/describe/effects';
import { maskDestination, maskForApprover } from '@/lib/engine/redaction/for-approver';
import { CUT } from '@/lib/engine/redaction/redact';
import { summarizeCall } from '@/lib/engine/redaction/summary';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { toWireMatch } from '@/lib/server/decision/gateway/answer';
import type { HeldCall } from '@/lib/server/decision/gateway/prepare';
import { openPayload } from '@/lib/server/decision/ledger/payloads';
import { entriesAt, readPayloads } from '@/lib/server/decision/ledger/read';
import type { Scope } from '@/lib/server/decision/scope';
import { ARGUMENTS_ERASED, whyCannotApprove, whyCannotDecide } from './eligibility';
import { readOutcomes } from './outcomes';
import { presentReview } from './present-review';

/** A list of a thousand calls cannot hold megabytes of each. */
const LONGEST_IN_A_LIST = 65_536;
const TOO_LONG_FOR_A_LIST = { [CUT]: 'Too long for a list. Open the approval to read its arguments.' };

/** The held arguments while they last, and after that what the log kept. */
async function readShownArguments(
  { runtime, workspaceId }: Scope,
  seqs: number[],
  whole: boolean,
): Promise<{ callAt: (seq: number) => HeldCall; isHeld: (seq: number) => boolean }> {
  const held = await readPayloads(runtime.pool, workspaceId, 'held', seqs);
  const logged = await readPayloads(
    runtime.pool,
    workspaceId,
    'arguments',
    seqs.filter((seq) => !held.has(seq)),
  );
  const callAt = (seq: number): HeldCall => {
    const data = held.get(seq);
    if (data === undefined) return { arguments: JSON.parse(logged.get(seq) ?? '{}') as JsonObject };
    if (!whole && data.length > LONGEST_IN_A_LIST) return { arguments: TOO_LONG_FOR_A_LIST };
    const call = openPayload<HeldCall>(runtime.keyring, workspaceId, 'held', data);
    return { arguments: maskForApprover(call.arguments), destination: maskDestination(call.destination) };
  };
  return { callAt, isHeld: (seq) => held.has(seq) };
}

/** A list gives a call's arguments whole or not at all. An approver who is about to decide always gets them `whole`. */
export async function presentApprovals(
  scope: Scope,
  records: ApprovalRecord[],
  whole = false,
): Promise<ApprovalInput[]> {
  const { runtime, workspaceId, actor } = scope;
  const now = runtime.ledgers.now(workspaceId);
  const ledger = runtime.ledgers.of(workspaceId);
  const config = ledger.config ?? (await ledger.refresh());
  const entries = await entriesAt(
    runtime.pool,
    workspaceId,
    records.map(({ seq }) => seq),
  );
  const decisions = new Map(entries.map((entry) => [entry.seq, entry as DecisionEntry]));
  const { callAt, isHeld } = await readShownArguments(
    scope,
    records.flatMap(({ seq, edit_seq = seq }) => [seq, edit_seq]),
    whole,
  );
  const steps = records.flatMap(({ thread }) => thread.map(({ seq }) => seq));
  const replies = await readPayloads(runtime.pool, workspaceId, 'reply', steps);
  const reviews = records.flatMap(({ reviewed }) => reviewed?.seq ?? []);
  const reasons = await readPayloads(runtime.pool, workspaceId, 'reason', reviews);
  const outcomeOf = await readOutcomes(scope, records);

  return records.flatMap((record) => {
    const { seq, decided, reviewed, edit_seq = seq } = record;
    const entry = decisions.get(seq);
    if (!entry) return [];
    const tool = entry.kind ? undefined : config.findTool(entry.tool_name);
    const state = stateOf(record, now);
    const mayStillRun = isWaiting(state) || state === 'approved';
    const stopsIt = (freeze: Freeze): boolean => isFrozenBy(freeze, entry, config.planOf(entry.tool_name));
    const { arguments: redacted_arguments, destination } = callAt(seq);
    const edited_arguments = edit_seq === seq ? null : callAt(edit_seq).arguments;
    return {
      id: idAt('apr', workspaceId, seq),
      state,
      never_run: state === 'expired' && record.state === 'approved',
      summary: summarizeCall(
        entry.tool_name,
        tool?.display_name,
        edited_arguments ?? redacted_arguments,
        edited_arguments ? [] : entry.effects?.map(describeOutline),
        destination,
      ),
      tool_id: entry.tool_name,
      risk_tier: entry.risk_tier ?? 'reversible_write',
      decision_id: idAt('dec', workspaceId, seq),
      surface: entry.surface,
      run_id: entry.run_id ?? null,
      requested_by_user: entry.user_id ?? null,
      key_id: entry.key_id,
      key_name: config.keyOf(entry.key_id)?.key.name ?? null,
      frozen: (mayStillRun && config.source.freezes.find(stopsIt)?.target) || null,
      agent_id: entry.agent_id ?? null,
      tenant_id: entry.tenant_id ?? null,
      destination: destination ?? null,
      destinations: entry.destinations ?? [],
      cost_usd: toUsd(entry.cost_micros ?? 0),
      redacted_arguments,
      edited_arguments,
      matches: (entry.matches ?? []).map(toWireMatch),
      rollback_owner: tool?.rollback_owner ?? null,
      rollback_instructions: tool?.rollback_instructions ?? null,
      allow_edit: record.allow_edit,
      cannot_approve:
        whyCannotApprove(record, actor, config) ?? (isWaiting(state) && !isHeld(seq) ? ARGUMENTS_ERASED : null),
      cannot_decide: whyCannotDecide(record, actor) ?? null,
      joined: record.joined,
      thread: record.thread.map((step) => ({
        ...step,
        text: step.text ?? (JSON.parse(replies.get(step.seq) ?? '"(erased)"') as string),
      })),
      review: reviewed ? presentReview(reviewed, reasons.get(reviewed.seq)) : null,
      awaits_review: awaitsReview(record, now),
      over_review_cap: record.review === 'capped',
      decided_by: decided?.by ?? null,
      decided_at: decided?.at ?? null,
      confirmed_by_requester: decided?.by_requester === true,
      comment: decided?.comment ?? null,
      repeat_calls: record.repeat_calls ?? 0,
      prompted: record.prompted === true,
      used_at: record.used?.at ?? null,
      overtaken_by: record.overtaken_by ?? null,
      ...outcomeOf(record),
      created_at: record.created_at,
      expires_at: record.expires_at,
    };
  });
}
