import type { Decision } from '@/lib/contracts/decisions';
import type { Call } from '@/lib/engine/checks/facts';
import { basisOf } from '@/lib/engine/condense';
import type { Config } from '@/lib/engine/config/config';
import { cellsFor, decide, type Judgement } from '@/lib/engine/decide';
import { keepsContext } from '@/lib/engine/model/config-types';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { IDEMPOTENCY_WINDOW_MS } from '@/lib/engine/updates';
import { keepCall } from '@/lib/server/decision/context/keep';
import { FINGERPRINTS_KEPT_MS, HELD_GRACE_MS, makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Task, Moment } from '@/lib/server/decision/ledger/task';
import { activeKey, type Agent } from './agent';
import { toDecision } from './answer';
import { findEarlierAnswer, type Idempotency } from './idempotency';
import { isSampledOut, logArguments } from './logged-arguments';
import { heldPayload, type Manner, prepare, type Prepared } from './prepare';

export interface JudgeOptions extends Manner {
  idempotency?: Idempotency;
  /** Redeems the call's own approval, if it has one that is approved, although the call does not name it. */
  redeem?: boolean;
  /** The size of the request, which bounds the queue. */
  chars?: number;
}

export interface Judged {
  decision: Decision;
  entry: Pick<DecisionEntry, 'at' | 'tool_name' | 'run_id' | 'key_id' | 'approval_id'>;
}

export type Outcome = (Judged & { entry: DecisionEntry }) | { answeredAt: number } | { approvalId: string | undefined };

/** What another thread prepared no longer holds, or lacks what a hold needs. */
interface Unprepared {
  prepareAgain: 'stale' | 'held';
}

/** One call's task for the ledger. */
export class Judging implements Task<Outcome | Unprepared> {
  readonly chars: number;

  constructor(
    private readonly agent: Agent,
    private readonly call: Call,
    private readonly options: JudgeOptions,
    private prepared?: Prepared,
    /** What its run knew, if it was prepared on another thread. */
    private readonly basis?: string,
  ) {
    this.chars = options.chars ?? 0;
  }

  /** It is done on arrival, and again only if the configuration changes before the call is decided. */
  prepare(config: Config): Prepared {
    if (this.prepared && (this.prepared.config === config || this.basis !== undefined)) return this.prepared;
    const { agent, call, options } = this;
    const now = agent.runtime.ledgers.now(agent.workspaceId);
    const reader = agent.config === config ? agent : { ...agent, config };
    return (this.prepared = prepare(reader, { call, manner: options, keyId: agent.key.id, now }));
  }

  cells(config: Config): string[] {
    const { idempotency } = this.options;
    return [
      ...cellsFor(config, this.prepare(config).facts),
      ...(idempotency ? [idempotency.lead, idempotency.cell] : []),
    ];
  }

  run(moment: Moment): Outcome | Unprepared {
    const { config, state, seq, now } = moment;
    const { agent, options, basis } = this;
    activeKey(config, agent.key.id, now);
    const answeredAt = options.idempotency && findEarlierAnswer(moment, options.idempotency);
    const prepared = this.prepare(config);
    const { facts } = prepared;
    if (basis !== undefined && (prepared.config !== config || basis !== basisOf(state, facts.caller, moment.changedAt)))
      return { prepareAgain: 'stale' };
    // The first answer may never have arrived, and then its call would run during the freeze.
    if (answeredAt && !facts.findings.some(({ match }) => match.reason_code === 'frozen')) return { answeredAt };

    const judgement = decide(config, state, facts, seq, now);
    const { entry, toRun, remembered, terms } = judgement;
    if (options.redeem && !this.call.approval_id && terms && 'state' in terms && terms.state === 'approved')
      return { approvalId: entry.approval_id };
    const ready = toRun === facts.rewritten ? prepared.ready : { fingerprints: prepared.ready?.fingerprints };
    if (terms && ready && ready === prepared.ready && !ready.hold) return { prepareAgain: 'held' };
    const hasMoreOnTrial = entry.shadow_verdict !== undefined && entry.matches?.length !== facts.findings.length;
    const isAsPrepared = toRun === facts.rewritten && !hasMoreOnTrial;
    const logged = isAsPrepared ? prepared.logged : logArguments(agent, config, facts, toRun, entry.matches);
    const kept = isSampledOut(facts, entry.matches !== undefined) ? [] : logged.payloads;
    if (!logged.isWhole || kept.length < logged.payloads.length) entry.redacted = true;

    const judged = { decision: toDecision(agent.workspaceId, facts, judgement, ready?.hold?.shown), entry };
    const needsMore = remembered ?? entry.approval ?? options.idempotency;
    let payloads = needsMore ? [...kept, ...this.furtherPayloads(judgement, judged, ready)] : kept;
    if (entry.redacted && entry.run_id !== undefined && keepsContext(config.source.settings))
      payloads = [...payloads, ...(ready?.context ?? keepCall(agent, now, facts.plan.tool, toRun.arguments))];
    moment.append(entry, payloads, remembered);
    return judged;
  }

  private furtherPayloads(
    { entry, toRun, remembered }: Judgement,
    { decision }: Judged,
    ready: Prepared['ready'],
  ): Payload[] {
    const { runtime, workspaceId } = this.agent;
    const { idempotency } = this.options;
    const payloads: Payload[] = [];
    if (remembered) {
      const fingerprints = ready?.fingerprints ?? makePayload(runtime.keyring, workspaceId, 'fingerprints', remembered);
      payloads.push({ ...fingerprints, expires_at: entry.at + FINGERPRINTS_KEPT_MS });
    }
    if (entry.approval) {
      const held = ready?.hold?.held ?? heldPayload(this.agent, this.call, toRun);
      payloads.push({ ...held, expires_at: entry.approval.expires_at + HELD_GRACE_MS });
    }
    if (idempotency) {
      const { at, tool_name, run_id, key_id, approval_id } = entry;
      const answer: Judged = { decision, entry: { at, tool_name, run_id, key_id, approval_id } };
      entry.idempotency = { cell: idempotency.cell, body_digest: idempotency.body_digest };
      payloads.push(makePayload(runtime.keyring, workspaceId, 'answer', answer, at + IDEMPOTENCY_WINDOW_MS + 60_000));
    }
    return payloads;
  }
}
