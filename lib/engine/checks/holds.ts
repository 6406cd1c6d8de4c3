import { bypassesApprovals, type Config } from '../config/config';
import {
  approvalKey,
  type ApprovalRecord,
  type ApprovalState,
  isWaiting,
  joinKey,
  type Pass,
  passKey,
  questionOf,
  stateOf,
} from '../history/approval';
import type { RecentCall } from '../history/recent-calls';
import { reviewOf } from '../history/review';
import type { ApprovalTerms, Caller, DecisionEntry } from '../model/entries';
import { idAt, seqOf } from '../model/entry-id';
import { builtIn, type Finding, holds, waiversOf } from '../model/finding';
import type { State } from '../model/state';
import type { Facts, Hashed, Hashing } from './facts';

const DEFAULT_EXPIRY_SECONDS = 15 * 60;

/** Binds an approval to one key, tenant, run, tool, destination and set of arguments. */
function callDigest(hashing: Hashing, caller: Caller, destination: string | undefined, args: Hashed): string {
  return hashing.keyed(JSON.stringify([caller.key_id, caller.tenant_id, caller.run_id, destination, args.digest]));
}

export function digestOf({ how, caller, call }: Facts, args: Hashed): string {
  return callDigest(how.hashing, caller, call.destination, args);
}

/** Something that answers a hold. */
export type Consent = Pick<DecisionEntry, 'approval_id' | 'approved'> & { waivers: string[] };

export type Redemption = { consent: Consent; record: ApprovalRecord } | { refusal: Finding };

const REFUSALS = {
  pending: 'The approval is still waiting for a decision. Wait for it, then send the call again.',
  needs_clarification:
    'The approver asked a question. Answer it with POST /api/v1/firewall/approvals/{id}/reply, then wait for the decision.',
  rejected: 'The approval was rejected. Do not try this call again.',
  expired: 'The approval has expired. Send the call without approval_id to ask again.',
  used: 'The approval was already used. Send the call without approval_id to ask again.',
};

function refuse(detail: string): { refusal: Finding } {
  return { refusal: builtIn('approval_invalid', 'deny', 'Approval not valid', detail) };
}

function whyNotApproved(record: ApprovalRecord, status: Exclude<ApprovalState, 'approved'>): string {
  const words = { rejected: record.decided?.comment, needs_clarification: questionOf(record) }[status as string];
  return words ? `${REFUSALS[status]} The approver wrote: ${words}` : REFUSALS[status];
}

function wasConfirmedAtPrompt({ prompted, decided }: ApprovalRecord): true | undefined {
  return prompted && decided?.by_requester;
}

/** Undefined for an approval that still waits while the glass is broken: the call is judged as if it had none. */
export function redeem(
  config: Config,
  state: State,
  facts: Facts,
  approval_id: string,
  now: number,
): Redemption | undefined {
  const seq = seqOf(config.source.workspace_id, approval_id);
  const record =
    seq === undefined || !approval_id.startsWith('apr_') ? undefined : state.get<ApprovalRecord>(approvalKey(seq));
  if (record?.key_id !== facts.caller.key_id) return refuse('This key has no such approval.');
  if (record.prompted && !facts.how.prompts)
    return refuse('The approval is for a permission prompt. Send the call without approval_id to ask an approver.');
  if (!record.call_digests.includes(digestOf(facts, facts.sent)))
    return refuse('The approval is for another run, tool or arguments. Send the call exactly as it was held.');
  if (facts.call.cost_usd !== undefined && facts.cost_micros > record.cost_micros)
    return refuse('The call costs more than was approved. Send it without approval_id to ask again.');
  const status = stateOf(record, now);
  if (isWaiting(status) && bypassesApprovals(config, now)) return undefined;
  if (status !== 'approved')
    return refuse(facts.how.hasRun ? `Its approval was ${status}.` : whyNotApproved(record, status));
  if (facts.how.hasRun && record.edit_seq && record.call_digests.at(-1) !== digestOf(facts, facts.sent))
    return refuse('The approver allowed other arguments.');
  const { waivers, replaces, decided, edit_seq } = record;
  const approved = {
    by: decided?.by ?? '',
    at: decided?.at ?? now,
    waivers,
    replaces,
    edited: edit_seq ? (true as const) : undefined,
    at_prompt: wasConfirmedAtPrompt(record),
  };
  return { record, consent: { approval_id, approved, waivers } };
}

/** The approver saw rewritten arguments, and the rules would now rewrite them in another way or not at all. */
export function differsFromApproved({ call_digests }: ApprovalRecord, facts: Facts, toRun: Hashed): boolean {
  return call_digests.length > 1 && call_digests.at(-1) !== digestOf(facts, toRun);
}

function isAnswered(finding: Finding, waivers: readonly string[]): boolean {
  return waiversOf(finding).every((waiver) => waivers.includes(waiver));
}

/** The consent that answers every hold on the call, if there is one. */
export function findConsent(
  state: State,
  facts: Facts,
  holding: Finding[],
  given: Consent | undefined,
  sameCall: RecentCall | undefined,
  now: number,
): Consent | undefined {
  const answers = (waivers: readonly string[] = []): boolean =>
    holding.every((finding) => isAnswered(finding, waivers));
  if (given) return answers(given.waivers) ? given : undefined;
  if (sameCall?.waivers && facts.cost_micros <= sameCall.cost_micros && answers(sameCall.waivers))
    return { waivers: sameCall.waivers };
  const { caller, plan } = facts;
  const pass = caller.run_id ? state.get<Pass>(passKey({ ...caller, tool_name: plan.name })) : undefined;
  if (!pass || pass.calls <= 0 || now >= pass.until || !answers(pass.waivers)) return undefined;
  const { approval_id, by, at, waivers } = pass;
  return { approval_id, waivers, approved: { by, at, waivers, repeat: true } };
}

export function waive(finding: Finding): Finding {
  return holds(finding) ? { ...finding, match: { ...finding.match, verdict: 'allow', waived: true } } : finding;
}

function termsOf(facts: Facts, holding: Finding[], toRun: Hashed, now: number): ApprovalTerms {
  const { plan, caller, call, sent, judged, how } = facts;
  const options = [plan.tool?.approval, ...holding.map(({ approval }) => approval)].filter(
    (option) => option !== undefined,
  );
  const lifetimes = options.flatMap(({ expires_in_seconds }) => expires_in_seconds ?? []);
  const approvers = options.flatMap((option) => (option.approvers?.length ? [option.approvers] : []));
  const channels = [...new Set(options.flatMap(({ channel }) => channel ?? []))];
  const independent = approvers.length > 0 || options.some((option) => option.independent);
  return {
    expires_at: now + 1000 * (lifetimes.length > 0 ? Math.min(...lifetimes) : DEFAULT_EXPIRY_SECONDS),
    call_digests: [...new Set([sent, judged, toRun])].map((args) => digestOf(facts, args)),
    waivers: holding.flatMap(waiversOf),
    cost_micros: facts.cost_micros,
    requesters: [...new Set([caller.user_id, call.user_id])].filter((user) => user !== undefined),
    approvers: approvers.length > 0 ? approvers : undefined,
    channels: channels.length > 0 ? channels : undefined,
    allow_edit: !plan.isModel && options.every(({ allow_edit }) => allow_edit !== false),
    requester_may_confirm: !independent && plan.tool?.approval?.requester_may_confirm === true,
    independent,
    prompted: independent ? undefined : how.prompts,
    edited: how.edit && true,
  };
}

/** The latest approval of the very same call, among those raised for a prompt or among the others. */
function approvalOf(state: State, digest: string, prompted: true | undefined): ApprovalRecord | undefined {
  const seq = state.get<number>(joinKey(digest, prompted));
  const record = seq === undefined ? undefined : state.get<ApprovalRecord>(approvalKey(seq));
  return record?.prompted === prompted ? record : undefined;
}

function isOpen(record: ApprovalRecord, now: number): boolean {
  const status = stateOf(record, now);
  return isWaiting(status) || (status === 'approved' && !wasConfirmedAtPrompt(record));
}

/** Some callers learn of a rejection only by sending the call again. */
function owesRejection(record: ApprovalRecord | undefined, { how }: Facts): boolean {
  return record?.state === 'rejected' && !record.told && how.cannotPoll === true;
}

/** The same call's approvals. A caller that prompts may also have one that only an approver can answer. */
function approvalsOf(state: State, facts: Facts): ApprovalRecord[] {
  const digest = digestOf(facts, facts.sent);
  return [...new Set([facts.how.prompts, undefined])].flatMap((prompted) => approvalOf(state, digest, prompted) ?? []);
}

/** An approver has rejected or edited the call and its caller has yet to hear, which a bypass must not undo. */
export function isOverruled(state: State, facts: Facts, now: number): boolean {
  return approvalsOf(state, facts).some(
    (record) => (record.decided && record.edit_seq && isOpen(record, now)) || owesRejection(record, facts),
  );
}

/** The approvals that a call leaves behind when it goes ahead. Left open, each could run it a second time. */
export function overtakenBy(
  { source }: Config,
  state: State,
  facts: Facts,
  entry: DecisionEntry,
): string[] | undefined {
  const spent = entry.approved?.repeat ? [] : [entry.approval_id, entry.approved?.replaces];
  const open = approvalsOf(state, facts)
    .filter((record) => isOpen(record, entry.at))
    .flatMap(({ seq, replaces }) => [idAt('apr', source.workspace_id, seq), replaces]);
  const ids = [...new Set([...open, facts.call.approval_id])].flatMap((id) => (id && !spent.includes(id) ? id : []));
  return ids.length > 0 ? ids : undefined;
}

/** Joins the approval that the same call already has, or raises one. `outgrown` is one that did not cover every hold. */
export function hold(
  { source }: Config,
  state: State,
  facts: Facts,
  holding: Finding[],
  toRun: Hashed,
  entry: DecisionEntry,
): ApprovalTerms | { refusal: Finding } {
  const outgrown = facts.call.approval_id;
  const terms = termsOf(facts, holding, toRun, entry.at);
  const earlier = approvalOf(state, digestOf(facts, facts.sent), terms.prompted);
  const earlierId = earlier && idAt('apr', source.workspace_id, earlier.seq);
  if (earlier && owesRejection(earlier, facts)) {
    entry.approval_id = earlierId;
    return refuse(whyNotApproved(earlier, 'rejected'));
  }
  if (earlier && isOpen(earlier, entry.at) && earlierId !== outgrown && facts.cost_micros <= earlier.cost_micros) {
    entry.approval_id = earlierId;
    return earlier;
  }
  entry.approval_id = idAt('apr', source.workspace_id, entry.seq);
  const review = reviewOf(source.settings, state, holding, terms, entry.at);
  return (entry.approval = { ...terms, replaces: outgrown, review });
}
