import type { Decision } from '@/lib/contracts/decisions';
import type { Balance } from '@/lib/engine/checks/budget-findings';
import type { Facts } from '@/lib/engine/checks/facts';
import type { Judgement } from '@/lib/engine/decide';
import { type ApprovalRecord, questionOf } from '@/lib/engine/history/approval';
import type { Outline } from '@/lib/engine/model/effect';
import type { ApprovalTerms, DecisionEntry, Match } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { reasonOf } from '@/lib/engine/model/reason';
import { toUsd } from '@/lib/engine/model/units';
import { isAllowed } from '@/lib/engine/model/verdict';
import { describeOutline } from '@/lib/engine/describe/effects';
import { maskDestination, maskForApprover } from '@/lib/engine/redaction/for-approver';
import { summarizeCall } from '@/lib/engine/redaction/summary';
import type { JsonObject } from '@/lib/engine/values/json-path';

export function toWireMatch({
  rule_id,
  label,
  verdict,
  reason_code,
  shadow_verdict,
  waived,
  detail,
}: Match): Decision['matches'][number] {
  return { rule_id, label, verdict, reason_code, shadow_verdict, waived, detail };
}

function remaining(balances: Balance[], wanted: Balance['unit'], spent: boolean): number | undefined {
  let least: number | undefined;
  for (const { unit, left, amount } of balances)
    if (unit === wanted) least = Math.min(least ?? Infinity, Math.max(0, spent ? left - amount : left));
  return least;
}

function budgetOf({ balances, progress, entry }: Judgement, spent: boolean): Decision['budget'] {
  if (balances.length === 0) return undefined;
  const micros = remaining(balances, 'micros', spent);
  const budget: Decision['budget'] = {
    remaining_calls: remaining(balances, 'calls', spent),
    remaining_usd: micros === undefined ? undefined : toUsd(micros),
    remaining_turns: remaining(balances, 'turns', spent),
  };
  if (!progress || !entry.run_id) return budget;
  const { calls, turns } = progress;
  const cost_usd = toUsd(progress.cost_micros);
  const summary = `So far this run has made ${calls} tool call${calls === 1 ? '' : 's'} in ${turns} turn${turns === 1 ? '' : 's'} and cost $${cost_usd}.`;
  return { ...budget, run: { calls, turns, cost_usd, summary } };
}

/** A held call as a person sees it. */
export type Shown = Pick<NonNullable<Decision['approval']>, 'summary' | 'redacted_arguments'>;

export function showCall({ plan, call }: Facts, args: JsonObject, outlines: Outline[] | undefined): Shown {
  const redacted_arguments = maskForApprover(args);
  const summary = summarizeCall(
    plan.name,
    plan.tool?.display_name,
    redacted_arguments,
    outlines?.map(describeOutline),
    maskDestination(call.destination),
  );
  return { summary, redacted_arguments };
}

function heldAs(
  facts: Facts,
  { entry, toRun }: Judgement,
  terms: ApprovalTerms | ApprovalRecord,
  { summary, redacted_arguments }: Shown = showCall(facts, toRun.arguments, entry.effects),
): Decision['approval'] {
  return {
    id: entry.approval_id ?? '',
    summary,
    tool_id: facts.plan.name,
    risk_tier: entry.risk_tier ?? 'reversible_write',
    run_id: entry.run_id ?? null,
    requested_by_user: entry.user_id ?? null,
    redacted_arguments,
    expires_at: new Date(terms.expires_at).toISOString(),
    requester_may_confirm: terms.requester_may_confirm,
    independent: terms.independent,
    question: 'thread' in terms ? questionOf(terms) : undefined,
  };
}

function asTold(entry: DecisionEntry, { findings }: Facts): DecisionEntry {
  const fuller = findings.find(({ told }) => told !== undefined);
  if (!fuller) return entry;
  const matches = entry.matches?.map((match) => (match === fuller.match ? { ...match, detail: fuller.told } : match));
  return { ...entry, matches };
}

/** What the caller is told. */
export function toDecision(workspaceId: string, facts: Facts, judgement: Judgement, shown?: Shown): Decision {
  const { toRun, terms, retryAt } = judgement;
  const entry = asTold(judgement.entry, facts);
  const allowed = isAllowed(entry.verdict);
  const mustRunOthers = entry.verdict === 'sanitize' || (entry.verdict !== 'deny' && toRun.hash !== facts.sent.hash);
  return {
    decision_id: idAt('dec', workspaceId, entry.seq),
    verdict: entry.verdict,
    allowed,
    reason_code: entry.reason_code,
    reason: reasonOf(entry),
    matches: entry.matches?.map(toWireMatch) ?? [],
    args_hash: toRun.hash,
    arguments: mustRunOthers ? toRun.arguments : undefined,
    approval: terms && heldAs(facts, judgement, terms, shown),
    shadow_verdict: entry.shadow_verdict,
    budget: budgetOf(judgement, allowed),
    retry_after_seconds: retryAt && Math.max(1, Math.ceil((retryAt - entry.at) / 1000)),
    timeout_ms: facts.plan.tool?.default_timeout_ms,
  };
}
