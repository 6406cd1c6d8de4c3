import type { ApprovalProgress } from '@/lib/contracts/approvals';
import { notFound } from '@/lib/contracts/errors';
import { bypassesApprovals } from '@/lib/engine/config/config';
import {
  approvalKey,
  type ApprovalRecord,
  isWaiting,
  mayBeReleased,
  questionOf,
  stateOf,
} from '@/lib/engine/history/approval';
import { seqOf } from '@/lib/engine/model/entry-id';
import { readPayload } from '@/lib/server/decision/ledger/read';
import type { Moment } from '@/lib/server/decision/ledger/task';
import { activeKey, type Agent } from './agent';
import type { HeldCall } from './prepare';

export function approvalSeq(workspaceId: string, id: string): number {
  const seq = id.startsWith('apr_') ? seqOf(workspaceId, id) : undefined;
  if (seq === undefined) throw notFound('approval');
  return seq;
}

export function recordAt({ state }: Moment, seq: number): ApprovalRecord | undefined {
  return state.get<ApprovalRecord>(approvalKey(seq));
}

/** Acts on one of the key's own approvals, and says how it then stands. */
export async function withApproval(
  agent: Agent,
  id: string,
  act?: (moment: Moment, record: ApprovalRecord) => void,
): Promise<ApprovalProgress & { expires_at: number }> {
  const { runtime, workspaceId, ledger, key } = agent;
  const seq = approvalSeq(workspaceId, id);
  const { record, state, releasable, bypassed } = await ledger.submit({
    cells: () => [approvalKey(seq)],
    run(moment) {
      activeKey(moment.config, key.id, moment.now);
      const found = recordAt(moment, seq);
      if (found?.key_id !== key.id) throw notFound('approval of this key');
      act?.(moment, found);
      const record = recordAt(moment, seq) ?? found;
      const state = stateOf(record, moment.now);
      const bypassed = isWaiting(state) && bypassesApprovals(moment.config, moment.now);
      const releasable = !bypassed && mayBeReleased(record, moment.now);
      return { record, state: bypassed ? 'approved' : state, releasable, bypassed } as const;
    },
  });
  const edit =
    state === 'approved' && record.edit_seq
      ? await readPayload<HeldCall>(runtime, workspaceId, 'held', record.edit_seq)
      : undefined;
  const question = state === 'needs_clarification' ? questionOf(record) : undefined;
  return {
    id,
    state,
    expires_at: record.expires_at,
    releasable: releasable || undefined,
    bypassed: bypassed || undefined,
    question,
    comment: record.decided?.comment,
    arguments: edit?.arguments,
  };
}
