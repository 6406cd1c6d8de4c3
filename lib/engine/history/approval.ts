import type { ApprovalEntry, ApprovalTerms, DecisionEntry, Entry, Review } from '../model/entries';
import { seqIn } from '../model/entry-id';
import { type Update, update } from '../model/state';
import { CLOCK_TOLERANCE_MS, DAY_MS } from '../model/units';
import { countReview, goesToReviewer, refusalUpdates, REVIEW_BEFORE_PROMPT_MS } from './review';

export const APPROVAL_STATES = ['pending', 'needs_clarification', 'approved', 'rejected', 'expired', 'used'] as const;
export type ApprovalState = (typeof APPROVAL_STATES)[number];

/** Why a call went ahead without its approval. */
export const OVERTAKEN_BY = ['break_glass', 'not_held', 'ran_anyway'] as const;

export type Reviewed = Review & { seq: number; at: number; released: boolean };

/** The fold of one approval's entries. The decision path and the inbox both keep it. */
export interface ApprovalRecord extends ApprovalTerms {
  /** The decision that raised it. */
  seq: number;
  created_at: number;
  state: Exclude<ApprovalState, 'expired'>;
  key_id: string;
  run_id?: string;
  tool_name: string;
  /** The entry whose `held` payload has the arguments that run in place of those sent. */
  edit_seq?: number;
  decided?: { by: string; at: number; by_requester?: true; comment?: string };
  /** An agent's words may be an end user's, so they are in the `reply` payload of their entry, which can be erased. */
  thread: { step: 'clarify' | 'replied'; seq: number; by: string; at: number; text?: string }[];
  /** How many more times the same call asked while this one waited. */
  joined: number;
  used?: { seq: number; at: number };
  overtaken_by?: (typeof OVERTAKEN_BY)[number];
  repeat_calls?: number;
  /** A resend of the call has been answered with the rejection. */
  told?: true;
  reviewed?: Reviewed;
}

/** Further calls that an approver allowed a run to make. */
export interface Pass {
  approval_id: string;
  by: string;
  at: number;
  calls: number;
  waivers: string[];
  until: number;
}

/** An agent that polls late should still learn how its approval ended. */
const KEPT_AFTER_EXPIRY_MS = 7 * DAY_MS;
const MAX_REQUESTERS = 100;

export const approvalKey = (seq: number): string => `a:${seq}`;
export const joinKey = (callDigest: string, prompted?: boolean): string => `j:${prompted ? '?' : ''}${callDigest}`;

export function passKey({ key_id, run_id, tool_name }: Pick<DecisionEntry, 'key_id' | 'run_id' | 'tool_name'>): string {
  return `p:${key_id}:${run_id}\u001f${tool_name}`;
}

export function stateOf({ state, created_at, decided, expires_at }: ApprovalRecord, now: number): ApprovalState {
  if (state === 'rejected' || state === 'used') return state;
  // An expiry that was set by a clock that ran fast would keep the approval open for that much longer.
  const isFromTheFuture = (decided?.at ?? created_at) > now + CLOCK_TOLERANCE_MS;
  return now < expires_at && !isFromTheFuture ? state : 'expired';
}

export function isWaiting(state: ApprovalState): boolean {
  return state === 'pending' || state === 'needs_clarification';
}

/** What an approver has asked and the agent has yet to answer. */
export function questionOf({ state, thread }: ApprovalRecord): string | undefined {
  return state === 'needs_clarification' ? thread.at(-1)?.text : undefined;
}

export function awaitsReview(record: ApprovalRecord, now: number): boolean {
  return goesToReviewer(record) && !record.reviewed && stateOf(record, now) === 'pending';
}

/** A person who has asked a question about the call, or has been prompted for it, has the last word. */
export function mayBeReleased(record: ApprovalRecord, now: number): boolean {
  const isWithPerson =
    record.thread.length > 0 || (record.prompted && now - record.created_at >= REVIEW_BEFORE_PROMPT_MS);
  return record.review === 'release' && awaitsReview(record, now) && !isWithPerson;
}

export function reviewIn({ review, seq, at, step }: ApprovalEntry): Reviewed | undefined {
  return review && { ...review, seq, at, released: step === 'approved' };
}

function raise({ seq, at, key_id, run_id, tool_name }: DecisionEntry, terms: ApprovalTerms): ApprovalRecord {
  const edit_seq = terms.edited && seq;
  return {
    ...terms,
    seq,
    created_at: at,
    state: 'pending',
    key_id,
    run_id,
    tool_name,
    edit_seq,
    thread: [],
    joined: 0,
  };
}

function join(record: ApprovalRecord, { user_id }: DecisionEntry): ApprovalRecord {
  const isNew =
    user_id !== undefined && !record.requesters.includes(user_id) && record.requesters.length < MAX_REQUESTERS;
  return {
    ...record,
    joined: record.joined + 1,
    requesters: isNew ? [...record.requesters, user_id] : record.requesters,
  };
}

function step(record: ApprovalRecord, entry: ApprovalEntry): ApprovalRecord {
  const { by, at, by_requester, comment, edited_digest, expires_at = record.expires_at } = entry;
  if (entry.step === 'reviewed') return record;
  if (entry.step === 'clarify' || entry.step === 'replied') {
    const thread = [...record.thread, { step: entry.step, seq: entry.seq, by, at, text: comment }];
    return { ...record, expires_at, thread, state: entry.step === 'clarify' ? 'needs_clarification' : 'pending' };
  }
  return {
    ...record,
    ...(edited_digest && { edit_seq: entry.seq, call_digests: [...record.call_digests, edited_digest] }),
    ...{ expires_at, state: entry.step, repeat_calls: entry.repeat?.calls },
    decided: { by, at, by_requester, comment },
  };
}

export interface ApprovalChange {
  seq: number;
  change(record: ApprovalRecord | undefined): ApprovalRecord | undefined;
}

const changeOf = (id: string, change: (record: ApprovalRecord) => ApprovalRecord): ApprovalChange => ({
  seq: seqIn(id),
  change: (record) => record && change(record),
});

/** A rejection stands, beside the fact that the call ran. */
function overtake(record: ApprovalRecord, { seq, at, bypassed, ran_anyway }: DecisionEntry): ApprovalRecord {
  if (record.used && !ran_anyway) return record;
  const overtaken_by = ran_anyway ? 'ran_anyway' : bypassed ? 'break_glass' : 'not_held';
  return { ...record, state: record.state === 'rejected' ? 'rejected' : 'used', used: { seq, at }, overtaken_by };
}

export function approvalChanges(entry: Entry): ApprovalChange[] {
  if (entry.type !== 'decision' || !entry.overtakes) return ownChanges(entry);
  const overtaken = entry.overtakes.map((id) => changeOf(id, (record) => overtake(record, entry)));
  return [...ownChanges(entry), ...overtaken];
}

function ownChanges(entry: Entry): ApprovalChange[] {
  if ((entry.type !== 'decision' && entry.type !== 'approval') || entry.approval_id === undefined) return [];
  if (entry.type === 'approval') {
    const close = (record: ApprovalRecord): ApprovalRecord => ({
      ...(record.used ? record : step(record, entry)),
      reviewed: record.reviewed ?? reviewIn(entry),
    });
    return [entry.approval_id, entry.closes].flatMap((id) => (id === undefined ? [] : changeOf(id, close)));
  }
  const { approval: terms, approved, seq, at } = entry;
  if (terms) return [{ seq, change: () => raise(entry, terms) }];
  if (entry.verdict === 'pending_approval') return [changeOf(entry.approval_id, (record) => join(record, entry))];
  if (entry.verdict === 'deny') return [changeOf(entry.approval_id, (record) => ({ ...record, told: true }))];
  if (!approved || approved.repeat || (entry.twin_of !== undefined && !approved.at_prompt)) return [];
  const use = (record: ApprovalRecord): ApprovalRecord => ({
    ...record,
    state: 'used',
    used: record.used ?? { seq, at },
  });
  return [entry.approval_id, approved.replaces].flatMap((id) => (id === undefined ? [] : changeOf(id, use)));
}

export function approvalUpdates(entry: DecisionEntry | ApprovalEntry): Update[] {
  const terms = entry.type === 'decision' ? entry.approval : undefined;
  const expiry = terms ? terms.expires_at + KEPT_AFTER_EXPIRY_MS : null;
  const updates = approvalChanges(entry).map(({ seq, change }) => update(approvalKey(seq), expiry, change));
  if (entry.type === 'approval') {
    const { repeat, approval_id, by, at, edited_digest, expires_at } = entry;
    updates.push(...refusalUpdates(entry));
    if (edited_digest) updates.push(update(joinKey(edited_digest), expires_at, () => seqIn(approval_id)));
    if (!repeat) return updates;
    const { cell, ...allowance } = repeat;
    return [...updates, update<Pass>(cell, repeat.until, () => ({ approval_id, by, at, ...allowance }))];
  }
  if (terms && goesToReviewer(terms)) updates.push(countReview(entry));
  for (const digest of terms?.call_digests ?? [])
    updates.push(update(joinKey(digest, terms?.prompted), expiry, () => entry.seq));
  if (entry.approved?.repeat && entry.twin_of === undefined)
    updates.push(update<Pass>(passKey(entry), null, (pass) => pass && { ...pass, calls: pass.calls - 1 }));
  return updates;
}
