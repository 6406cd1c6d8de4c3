import type { approvalEndpoints, ApprovalInput, ApprovalView } from '@/lib/contracts/approvals';
import type { Page } from '@/lib/contracts/common';
import type { QueryOf, ResponseInputOf } from '@/lib/contracts/endpoint';
import { notFound } from '@/lib/contracts/errors';
import { APPROVAL_STATES, type ApprovalRecord } from '@/lib/engine/history/approval';
import type { ApprovalTerms, DecisionEntry } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { CLOCK_TOLERANCE_MS, DAY_MS } from '@/lib/engine/model/units';
import { approvalSeq } from '@/lib/server/decision/gateway/own-approval';
import { callsBefore } from '@/lib/server/decision/context/read';
import { entriesAt } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import type { Scope } from '@/lib/server/decision/scope';
import { Prisma } from '@/lib/server/platform/db/generated/client';
import { positionInCursor, toPage } from '@/lib/server/platform/paging';
import { contextFor } from './context-for';
import { presentApprovals } from './present';

export type HeldDecision = DecisionEntry & { approval: ApprovalTerms };

const PRECEDING_CALLS = 12;
const WAITING = ['pending', 'needs_clarification'];
/** A question at a coding agent's own prompt is its user's to answer. It is in the log, and never in the inbox. */
const FOR_APPROVERS: Prisma.ApprovalWhereInput = { record: { path: ['prompted'], equals: Prisma.AnyNull } };
const LISTED: Prisma.ApprovalWhereInput = { OR: [FOR_APPROVERS, { state: { notIn: WAITING } }] };

export async function heldDecision(
  { runtime, workspaceId }: Pick<Scope, 'runtime' | 'workspaceId'>,
  seq: number,
): Promise<HeldDecision> {
  const [entry] = await entriesAt(runtime.pool, workspaceId, [seq]);
  if (entry?.type !== 'decision' || !entry.approval) throw notFound('approval');
  return entry as HeldDecision;
}

function whereView(view: ApprovalView, now: number): Prisma.ApprovalWhereInput {
  if (view === 'rejected' || view === 'used') return { state: view };
  const fromTheFuture = { record: { path: ['created_at'], gt: now + CLOCK_TOLERANCE_MS } };
  if (view === 'expired')
    return { state: { in: [...WAITING, 'approved'] }, OR: [{ expires_at: { lte: now } }, fromTheFuture] };
  if (view === 'never_run') return { state: 'approved', expires_at: { lte: now } };
  return { state: { in: view === 'waiting' ? WAITING : [view] }, expires_at: { gt: now }, NOT: fromTheFuture };
}

/** The states and the week let the index bound the search, for a person who has few holds among many. */
function lately(requesters: string[], now: number): Prisma.ApprovalWhereInput {
  return {
    state: { in: [...APPROVAL_STATES] },
    expires_at: { gt: now - 7 * DAY_MS },
    OR: requesters.map((name) => ({ record: { path: ['requesters'], array_contains: [name] } })),
  };
}

export async function listApprovals(
  scope: Scope,
  { state, run_id, limit, cursor }: QueryOf<typeof approvalEndpoints.list>,
  requesters?: string[],
): Promise<Page<ApprovalInput>> {
  const { runtime, workspaceId } = scope;
  const before = positionInCursor(cursor);
  await catchUp(runtime, workspaceId);
  const rows = await runtime.db.approval.findMany({
    where: {
      ...{
        workspace_id: workspaceId,
        run_id,
        seq: { lt: before },
        AND: [LISTED, requesters ? lately(requesters, runtime.ledgers.now(workspaceId)) : {}],
      },
      ...(state && whereView(state, runtime.ledgers.now(workspaceId))),
    },
    orderBy: { seq: 'desc' },
    take: limit + 1,
  });
  const { items, next_cursor } = toPage(rows, limit, ({ seq }) => String(seq));
  return {
    items: await presentApprovals(
      scope,
      items.map(({ record }) => record as unknown as ApprovalRecord),
    ),
    next_cursor,
  };
}

export async function countApprovals({ runtime, workspaceId }: Scope): Promise<{ waiting: number; never_run: number }> {
  await catchUp(runtime, workspaceId);
  const now = runtime.ledgers.now(workspaceId);
  const count = (where: Prisma.ApprovalWhereInput): Promise<number> =>
    runtime.db.approval.count({ where: { workspace_id: workspaceId, ...where, AND: FOR_APPROVERS } });
  return {
    waiting: await count(whereView('waiting', now)),
    never_run: await count({ state: 'approved', expires_at: { lte: now, gt: now - 7 * DAY_MS } }),
  };
}

export async function getApproval(scope: Scope, id: string): Promise<ResponseInputOf<typeof approvalEndpoints.get>> {
  const { runtime, workspaceId } = scope;
  const seq = approvalSeq(workspaceId, id);
  const entry = await heldDecision(scope, seq);
  const { planted = [] } = entry;
  await catchUp(runtime, workspaceId);
  const row = await runtime.db.approval.findUnique({ where: { workspace_id_seq: { workspace_id: workspaceId, seq } } });
  const [approval] = row ? await presentApprovals(scope, [row.record as unknown as ApprovalRecord], true) : [];
  if (!approval) throw notFound('approval');

  const origins = planted.flatMap(({ origin }) => origin?.seq ?? []);
  const calls = await callsBefore(scope, entry, PRECEDING_CALLS);
  return {
    ...approval,
    ...(await contextFor(scope, entry)),
    can_trust: planted.length > 0 && approval.matches.some(({ reason_code }) => reason_code === 'provenance'),
    preceding: calls.map((call) => ({
      ...{ id: idAt('dec', workspaceId, call.seq), at: call.at, call_number: call.call_number ?? null },
      ...{ tool_name: call.tool_name, verdict: call.verdict, destinations: call.destinations ?? [] },
      planted_here: origins.includes(call.seq),
    })),
  };
}
