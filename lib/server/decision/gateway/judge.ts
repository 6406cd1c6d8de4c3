import { ApiError } from '@/lib/contracts/errors';
import type { Call } from '@/lib/engine/checks/facts';
import { basisOf, cellsOfRun } from '@/lib/engine/condense';
import { NeedsEdit } from '@/lib/engine/decide';
import { callerOf } from '@/lib/engine/model/caller';
import { readPayload } from '@/lib/server/decision/ledger/read';
import { aside } from '@/lib/server/decision/work';
import { tracing } from '@/lib/server/platform/telemetry/spans';
import { LARGE, sizeOf } from '@/lib/server/platform/threads/packed';
import { activeKey, type Agent } from './agent';
import { type Judged, type JudgeOptions, Judging, type Outcome } from './judging';
import { type HeldCall, type PreparedAside, prepareLargeCall, takePrepared } from './prepare';
import { inTurn } from './turns';

/** After this many, a call whose run or configuration keeps changing is prepared in its place in the log. */
const TRIES_ASIDE = 4;

function decideHere(agent: Agent, call: Call, options: JudgeOptions): Promise<Outcome> {
  const task = new Judging(agent, call, options);
  if (agent.ledger.config === agent.config) task.prepare(agent.config);
  // Only what was prepared elsewhere can be found wanting.
  return agent.ledger.submit(task) as Promise<Outcome>;
}

async function decideLarge(agent: Agent, call: Call, options: JudgeOptions, size: number): Promise<Outcome> {
  const { runtime, workspaceId, ledger, key } = agent;
  let isHeld = false;
  for (let tries = 0; tries < TRIES_ASIDE; tries++) {
    const { config, cells, basis } = await ledger.submit({
      run({ config, state, now, changedAt }) {
        const caller = callerOf(activeKey(config, key.id, now).key, call);
        return { config, cells: cellsOfRun(state, caller), basis: basisOf(state, caller, changedAt) };
      },
    });
    const reader = { ...agent, config };
    const preparation = { call, manner: options, keyId: key.id, now: runtime.ledgers.now(workspaceId) };
    const made: PreparedAside = await aside(reader, prepareLargeCall, { ...preparation, cells, isHeld }, { size });
    const outcome = await ledger.submit(
      new Judging(agent, call, options, takePrepared(reader, preparation, made), basis),
    );
    if (!('prepareAgain' in outcome)) return outcome;
    isHeld ||= outcome.prepareAgain === 'held';
  }
  return decideHere(agent, call, options);
}

function erased(what: string): ApiError {
  return new ApiError('conflict', `${what} have been erased. Send the call again as a new one.`);
}

async function judgeNow(agent: Agent, call: Call, options: JudgeOptions, size: number): Promise<Judged> {
  const { runtime, workspaceId } = agent;
  const startedAt = tracing.spans ? Date.now() : 0;
  let outcome: Outcome;
  try {
    outcome = await (size < LARGE ? decideHere(agent, call, options) : decideLarge(agent, call, options, size));
  } catch (error) {
    if (!(error instanceof NeedsEdit)) throw error;
    const held = await readPayload<HeldCall>(runtime, workspaceId, 'held', error.seq);
    if (!held) throw erased('The approved arguments');
    const edit = { seq: error.seq, arguments: held.arguments };
    return judgeNow(agent, call, { ...options, edit }, Math.max(size, sizeOf(edit.arguments)));
  }
  if ('decision' in outcome) {
    tracing.spans?.decided(workspaceId, outcome.decision.decision_id, outcome.entry, startedAt);
    return outcome;
  }
  if ('approvalId' in outcome) return judgeNow(agent, { ...call, approval_id: outcome.approvalId }, options, size);
  const earlier = await readPayload<Judged>(runtime, workspaceId, 'answer', outcome.answeredAt);
  if (!earlier) throw erased('The contents of the first answer');
  return earlier;
}

/** Every surface's verdict comes from here. A request's calls are judged in the order in which they are started. */
export function judge(agent: Agent, call: Call, options: JudgeOptions): Promise<Judged> {
  const size = sizeOf(call.arguments);
  return inTurn(agent, call.run_id, size, (inItsTurn) => judgeNow(inItsTurn, call, options, size));
}
