import { approvalKey, type ApprovalRecord, awaitsReview, mayBeReleased, stateOf } from '@/lib/engine/history/approval';
import { wasRefused } from '@/lib/engine/history/review';
import { isFrozenBy } from '@/lib/engine/checks/freezes';
import { type ApprovalEntry, type Review, REVIEWER } from '@/lib/engine/model/entries';
import { idAt } from '@/lib/engine/model/entry-id';
import { redactAndCut } from '@/lib/engine/redaction/redact';
import { heldDecision, type HeldDecision } from '@/lib/server/decision/approvals/read';
import { takeStep } from '@/lib/server/decision/approvals/steps';
import { recordAt } from '@/lib/server/decision/gateway/own-approval';
import { placed } from '@/lib/server/decision/ledger/append';
import { makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Moment } from '@/lib/server/decision/ledger/task';
import type { Runtime } from '@/lib/server/decision/runtime';
import { isDatabaseUnavailable } from '@/lib/server/platform/db/errors';
import { withClaim } from './claim';
import { consult, type Outcome } from './consult';

const REASON_LENGTH = 600;

/** People were not told of a hold that the reviewer might release. They are now, unless one of them has it in hand. */
function handOver(entry: HeldDecision, record: ApprovalRecord, now: number): ApprovalEntry['handed_over'] {
  if (record.review !== 'release' || record.prompted || stateOf(record, now) !== 'pending') return undefined;
  const { risk_tier, agent_id, tenant_id, matches = [] } = entry;
  const held_by = matches.flatMap(({ verdict, label }) => (verdict === 'pending_approval' ? label : []));
  return { risk_tier, agent_id, tenant_id, held_by };
}

/** What counts is how things stand now: while it thought, people may have ruled, frozen the call or changed the reviewer. */
function isEmpowered(
  { config, state, now }: Moment,
  entry: HeldDecision,
  record: ApprovalRecord,
  { model }: Review,
): boolean {
  const {
    settings: { reviewer },
    freezes,
  } = config.source;
  const isFrozen = freezes.some((freeze) => isFrozenBy(freeze, entry, config.planOf(entry.tool_name)));
  const isChosen = reviewer?.mode === 'release' && reviewer.model === model;
  return isChosen && !isFrozen && mayBeReleased(record, now) && !wasRefused(state, record);
}

function conclude(moment: Moment, entry: HeldDecision, review: Review, payloads: Payload[]): void {
  const { config, seq, now } = moment;
  const record = recordAt(moment, entry.seq);
  if (!record || record.reviewed) return;
  if (review.decision === 'release' && isEmpowered(moment, entry, record, review))
    return takeStep(moment, entry.seq, { step: 'approved', by: REVIEWER, review }, payloads);
  const { key_id, run_id, tool_name, channels, expires_at } = record;
  const approval_id = idAt('apr', config.source.workspace_id, entry.seq);
  const about = { approval_id, key_id, run_id, tool_name, channels, expires_at };
  const handed_over = handOver(entry, record, now);
  moment.append(
    placed<ApprovalEntry>(
      { type: 'approval', step: 'reviewed', by: REVIEWER, review, handed_over, ...about },
      seq,
      now,
    ),
    payloads,
  );
}

/** Only an outage is worth another try. Any other failure would repeat, and keep people from being told of the call. */
function giveUp({ logger }: Runtime, err: unknown): Outcome {
  if (isDatabaseUnavailable(err)) throw err;
  logger.error({ err }, 'a review failed');
  return { reason: "The review failed. The server's log says why." };
}

/** Reviews the hold that the decision at `seq` raised, if it still waits for that. It is safe to repeat. */
export function reviewHold(runtime: Runtime, workspaceId: string, seq: number): Promise<void> {
  const reader = { runtime, workspaceId };
  const ledger = runtime.ledgers.of(workspaceId);
  const cells = (): string[] => [approvalKey(seq)];
  return withClaim(runtime, workspaceId, seq, async () => {
    const { isDue, reviewer } = await ledger.submit({
      cells,
      run(moment) {
        const record = recordAt(moment, seq);
        return { isDue: record && awaitsReview(record, moment.now), reviewer: moment.config.source.settings.reviewer };
      },
    });
    if (!isDue) return;
    const entry = await heldDecision(reader, seq);
    const { reason, ...review }: Outcome = reviewer
      ? await consult(reader, entry, reviewer.model).catch((err: unknown) => giveUp(runtime, err))
      : { reason: 'The reviewer was turned off.' };
    // A question that a shutdown cut short is asked again by the next replica.
    if (runtime.stopping.aborted && !review.decision) return;
    const text = redactAndCut(reason, REASON_LENGTH).replaceAll('\0', '').toWellFormed();
    const payloads = [makePayload(runtime.keyring, workspaceId, 'reason', text)];
    await ledger.submit({ cells, run: (moment) => conclude(moment, entry, review, payloads) });
  });
}
