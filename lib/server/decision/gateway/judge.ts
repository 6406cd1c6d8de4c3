import type { Decision } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import type { Call, Facts, Inspection } from '@/lib/engine/checks/facts';
import type { Config } from '@/lib/engine/config/config';
import { cellsFor, decide, type Judgement, NeedsEdit } from '@/lib/engine/decide';
import { inspect } from '@/lib/engine/inspect';
import { keepsContext } from '@/lib/engine/model/config-types';
import type { DecisionEntry } from '@/lib/engine/model/entries';
import { IDEMPOTENCY_WINDOW_MS } from '@/lib/engine/updates';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { keepCall } from '@/lib/server/decision/context/keep';
import { FINGERPRINTS_KEPT_MS, HELD_GRACE_MS, makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import { readPayload } from '@/lib/server/decision/ledger/read';
import type { Task, Moment } from '@/lib/server/decision/ledger/task';
import { tracing } from '@/lib/server/platform/telemetry/spans';
import { activeKey, type Agent } from './agent';
import { toDecision } from './answer';
import { findEarlierAnswer, type Idempotency } from './idempotency';
import { isSampledOut, logArguments, type LoggedArguments } from './logged-arguments';

export interface JudgeOptions extends Pick<
  Inspection,
  'surface' | 'model' | 'flaw' | 'edit' | 'prompts' | 'cannotPoll' | 'hasRun' | 'unreviewed'
> {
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

/** The `held` payload: what an approver sees and what an edit replaces. */
export interface HeldCall {
  arguments: JsonObject;
  destination?: string;
  cost_usd?: number;
}

type Outcome = (Judged & { entry: DecisionEntry }) | { answeredAt: number } | { approvalId: string | undefined };

class Judging implements Task<Outcome> {
  readonly chars: number;
  private prepared: { config: Config; facts: Facts; logged: LoggedArguments } | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly call: Call,
    private readonly options: JudgeOptions,
  ) {
    this.chars = options.chars ?? 0;
  }

  /** The costly half. It is done on arrival, and again only if the configuration changes before the call is decided. */
  prepare(config: Config): NonNullable<Judging['prepared']> {
    if (this.prepared?.config === config) return this.prepared;
    const { agent, call, options } = this;
    const { surface, model, flaw, edit, prompts, cannotPoll, hasRun, unreviewed } = options;
    const now = agent.runtime.ledgers.now(agent.workspaceId);
    const key = activeKey(config, agent.key.id, now);
    const facts = inspect(config, call, {
      key,
      surface,
      hashing: agent.hashing,
      now,
      model,
      flaw,
      edit,
      prompts,
      cannotPoll,
      hasRun,
      unreviewed,
    });
    return (this.prepared = { config, facts, logged: logArguments(agent, config, facts, facts.rewritten) });
  }

  cells(config: Config): string[] {
    const { idempotency } = this.options;
    return [
      ...cellsFor(config, this.prepare(config).facts),
      ...(idempotency ? [idempotency.lead, idempotency.cell] : []),
    ];
  }

  run(moment: Moment): Outcome {
    const { config, state, seq, now } = moment;
    const { agent, options } = this;
    activeKey(config, agent.key.id, now);
    const answeredAt = options.idempotency && findEarlierAnswer(moment, options.idempotency);
    const prepared = this.prepare(config);
    const { facts } = prepared;
    // The first answer may never have arrived, and then its call would run during the freeze.
    if (answeredAt && !facts.findings.some(({ match }) => match.reason_code === 'frozen')) return { answeredAt };

    const judgement = decide(config, state, facts, seq, now);
    const { entry, toRun, remembered, terms } = judgement;
    if (options.redeem && !this.call.approval_id && terms && 'state' in terms && terms.state === 'approved')
      return { approvalId: entry.approval_id };
    const hasMoreOnTrial = entry.shadow_verdict !== undefined && entry.matches?.length !== facts.findings.length;
    const isAsPrepared = toRun === prepared.logged.of && !hasMoreOnTrial;
    const logged = isAsPrepared ? prepared.logged : logArguments(agent, config, facts, toRun, entry.matches);
    const kept = isSampledOut(facts, entry.matches !== undefined) ? [] : logged.payloads;
    if (!logged.isWhole || kept.length < logged.payloads.length) entry.redacted = true;

    const judged = { decision: toDecision(agent.workspaceId, facts, judgement), entry };
    const needsMore = remembered ?? entry.approval ?? options.idempotency;
    let payloads = needsMore ? [...kept, ...this.furtherPayloads(judgement, judged)] : kept;
    if (entry.redacted && entry.run_id !== undefined && keepsContext(config.source.settings))
      payloads = [...payloads, ...keepCall(agent, config.source.settings, facts.plan.tool, toRun.arguments)];
    moment.append(entry, payloads, remembered);
    return judged;
  }

  private furtherPayloads({ entry, toRun, remembered }: Judgement, { decision }: Judged): Payload[] {
    const { runtime, workspaceId } = this.agent;
    const { idempotency } = this.options;
    const payloads = remembered
      ? [makePayload(runtime.keyring, workspaceId, 'fingerprints', remembered, entry.at + FINGERPRINTS_KEPT_MS)]
      : [];
    if (entry.approval) {
      const held: HeldCall = {
        arguments: toRun.arguments,
        destination: this.call.destination,
        cost_usd: this.call.cost_usd,
      };
      payloads.push(makePayload(runtime.keyring, workspaceId, 'held', held, entry.approval.expires_at + HELD_GRACE_MS));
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

function erased(what: string): ApiError {
  return new ApiError('conflict', `${what} have been erased. Send the call again as a new one.`);
}

/** Every surface's verdict comes from here. Calls started in one tick are judged in that order. */
export async function judge(agent: Agent, call: Call, options: JudgeOptions): Promise<Judged> {
  const { runtime, workspaceId, ledger } = agent;
  const startedAt = tracing.spans ? Date.now() : 0;
  const task = new Judging(agent, call, options);
  if (ledger.config === agent.config) task.prepare(agent.config);
  let outcome: Outcome;
  try {
    outcome = await ledger.submit(task);
  } catch (error) {
    if (!(error instanceof NeedsEdit)) throw error;
    const held = await readPayload<HeldCall>(runtime, workspaceId, 'held', error.seq);
    if (!held) throw erased('The approved arguments');
    return judge(agent, call, { ...options, edit: { seq: error.seq, arguments: held.arguments } });
  }
  if ('decision' in outcome) {
    tracing.spans?.decided(workspaceId, outcome.decision.decision_id, outcome.entry, startedAt);
    return outcome;
  }
  if ('approvalId' in outcome) return judge(agent, { ...call, approval_id: outcome.approvalId }, options);
  const earlier = await readPayload<Judged>(runtime, workspaceId, 'answer', outcome.answeredAt);
  if (!earlier) throw erased('The contents of the first answer');
  return earlier;
}
