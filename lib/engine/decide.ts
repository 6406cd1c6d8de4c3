import { type Balance, checkBudgets } from './checks/budget-findings';
import { describeCall } from './checks/decision-entry';
import { type Facts, type Hashed, inObserveMode, rewrite } from './checks/facts';
import { checkHistory, traceProvenance } from './checks/history-findings';
import {
  type Consent,
  differsFromApproved,
  digestOf,
  findConsent,
  hold,
  isOverruled,
  overtakenBy,
  redeem,
  type Redemption,
  waive,
} from './checks/holds';
import { loggedDestinations } from './checks/observe';
import { bypassesApprovals, type Config } from './config/config';
import { hostKeys, KNOWN_HOSTS, newDestinations } from './egress/known-hosts';
import { approvalKey, type ApprovalRecord, joinKey, passKey } from './history/approval';
import { findSameCall } from './history/recent-calls';
import { runKey, type RunState, wasHeld } from './history/run';
import { withScripts } from './inspect';
import type { ApprovalTerms, DecisionEntry, Match } from './model/entries';
import { seqOf } from './model/entry-id';
import { type Finding, holds, shadowed } from './model/finding';
import type { State } from './model/state';
import { isAllowed, isStricter, type Verdict } from './model/verdict';
import type { Planted, MemoryUpdate } from './provenance';

export interface Judgement {
  entry: DecisionEntry;
  toRun: Hashed;
  /** What the call adds to the run's provenance memory. */
  remembered?: MemoryUpdate;
  /** Of the approval that holds the call, whether it raised or joined it. */
  terms?: ApprovalTerms | ApprovalRecord;
  balances: Balance[];
  retryAt?: number;
  /** The run as it was before this call, given when a limit was hit. */
  progress?: Pick<RunState, 'calls' | 'turns' | 'cost_micros'>;
}

/** What was approved is not what was sent: inspect the call again with the `held` payload of this entry. */
export class NeedsEdit extends Error {
  constructor(readonly seq: number) {
    super('The edited arguments have to be loaded first.');
  }
}

/** The cells that `decide` and the entry's updates usually touch, for loading ahead. */
export function cellsFor({ source, trackers }: Config, facts: Facts): string[] {
  const { plan, keyPlan, caller, call, observation, findings } = facts;
  const keys = [runKey(caller)];
  for (const { sequence } of plan.sequences) keys.push(sequence.cellOf(caller));
  for (const { sequence } of keyPlan.stateful)
    if (sequence && (observation.egress || !sequence.steps.at(-1)?.egress)) keys.push(sequence.cellOf(caller));
  if (trackers.has(KNOWN_HOSTS)) keys.push(...hostKeys(loggedDestinations(observation)));
  for (const meter of plan.meters) keys.push(meter.cellOf(caller));
  if (findings.some(holds))
    keys.push(joinKey(digestOf(facts, facts.sent), facts.how.prompts), passKey({ ...caller, tool_name: plan.name }));
  const approvalSeq = call.approval_id && seqOf(source.workspace_id, call.approval_id);
  if (approvalSeq) keys.push(approvalKey(approvalSeq));
  return keys;
}

function strictest(findings: Finding[], verdictOf: (match: Match) => Verdict): Match | undefined {
  let found: Match | undefined;
  for (const { match } of findings) if (!found || isStricter(verdictOf(match), verdictOf(found))) found = match;
  return found;
}

function pronounce(entry: DecisionEntry, findings: Finding[]): void {
  const deciding = strictest(findings, (match) => match.verdict);
  if (!deciding) return;
  entry.verdict = deciding.verdict;
  entry.matches = findings.map(({ match }) => match);
  entry.reason_code = entry.matches.some(({ waived }) => waived)
    ? entry.bypassed
      ? 'bypassed'
      : 'approved'
    : entry.ran_anyway
      ? 'ran_anyway'
      : deciding.reason_code;
  if (entry.matches.some(({ shadow_verdict }) => shadow_verdict)) {
    const wouldDecide = strictest(findings, (match) => match.shadow_verdict ?? match.verdict);
    entry.shadow_verdict = wouldDecide?.shadow_verdict ?? wouldDecide?.verdict;
  }
}

/** A provider runs its own tools at once and as they are, so one that would be held or changed is refused. */
function asFinal(finding: Finding): Finding {
  return holds(finding) || finding.rewrite ? { match: { ...finding.match, verdict: 'deny' } } : finding;
}

const stops = ({ match }: Finding): boolean => !isAllowed(match.verdict);

/** What bears on a call besides its facts and the counters. */
export interface Circumstances {
  /** The outcome of the approval that it brought. */
  redemption?: Redemption;
  consent?: Consent;
  planted?: Planted[];
  remembered?: MemoryUpdate;
  breakGlass: boolean;
}

function circumstancesOf(config: Config, state: State, facts: Facts, now: number): Circumstances {
  const { approval_id } = facts.call;
  const redemption = approval_id === undefined ? undefined : redeem(config, state, facts, approval_id, now);
  const { planted, remembered } = facts.traced ?? traceProvenance(config, state, facts);
  const consent = redemption && 'consent' in redemption ? redemption.consent : undefined;
  return { redemption, consent, planted, remembered, breakGlass: bypassesApprovals(config, now) };
}

/** The second half of the engine: judges facts against the state. It changes nothing; `updatesOf` its entry does. */
export function decide(
  config: Config,
  state: State,
  inspected: Facts,
  seq: number,
  now: number,
  known?: Circumstances,
): Judgement {
  const facts = known ? inspected : withScripts(config, state, inspected);
  const { caller, how, plan } = facts;
  if (how.offeredBy) {
    const entry = describeCall(config, facts, seq, now, undefined, undefined);
    pronounce(entry, how.offeredBy === 'provider' ? facts.findings.map(asFinal) : facts.findings);
    return { entry, toRun: facts.rewritten, balances: [] };
  }

  const {
    redemption,
    consent: given,
    planted,
    remembered,
    breakGlass,
  } = known ?? circumstancesOf(config, state, facts, now);
  const redeemed = redemption && 'consent' in redemption ? redemption : undefined;
  if (redeemed?.record.edit_seq && redeemed.record.edit_seq !== how.edit?.seq)
    throw new NeedsEdit(redeemed.record.edit_seq);

  const run = state.get<RunState>(runKey(caller));
  // A call that was confirmed at a prompt has run by now, perhaps through another surface.
  const isNew = plan.isModel || (redemption && !(redeemed ? redeemed.consent.approved?.at_prompt : how.hasRun));
  const sameCall = isNew
    ? undefined
    : findSameCall(run?.recent, {
        key_id: caller.key_id,
        args_digest: facts.rewritten.digest,
        surface: facts.surface,
        at: now,
      });
  const entry = describeCall(config, facts, seq, now, run, sameCall);
  entry.planted = planted;
  if (entry.egress && config.trackers.has(KNOWN_HOSTS))
    entry.new_destination = newDestinations(state, loggedDestinations(facts.observation)).length > 0 || undefined;

  const stateful = redemption && 'refusal' in redemption ? [redemption.refusal] : [];
  checkHistory(state, facts, { run, sameCall, planted }, now, stateful);
  const before = stateful.length;
  const balances = checkBudgets(state, facts, entry, stateful);
  const progress =
    stateful.length > before
      ? { calls: run?.calls ?? 0, turns: run?.turns ?? 0, cost_micros: run?.cost_micros ?? 0 }
      : undefined;
  const enforced = inObserveMode(how, stateful);
  let findings = enforced.length > 0 ? facts.findings.concat(enforced) : facts.findings;

  const toRun = rewrite(how.hashing, plan.name, facts.rewritten, enforced);
  if (redeemed && !how.edit && differsFromApproved(redeemed.record, facts, toRun))
    throw new NeedsEdit(redeemed.record.seq);
  entry.args_digest = toRun.digest;
  if (enforced.some(({ dropsToReadOnly }) => dropsToReadOnly)) entry.drops_to_read_only = true;
  const judgement: Judgement = { entry, toRun, balances, progress };

  const denials = findings.filter(({ match }) => match.verdict === 'deny');
  const holding = findings.filter(holds);
  if (denials.length > 0) {
    if (denials.every(({ retryAt }) => retryAt))
      judgement.retryAt = Math.max(...denials.map(({ retryAt = 0 }) => retryAt));
  } else {
    const consent = holding.length > 0 ? findConsent(state, facts, holding, given, sameCall, now) : given;
    if (consent) {
      entry.approval_id = consent.approval_id;
      entry.approved = consent.approved;
      const grants = holding.flatMap(({ grant }) => grant ?? []);
      if (grants.length > 0 && entry.approved && !entry.approved.at_prompt) entry.grants = grants;
      findings = findings.map(waive);
    } else if (holding.length > 0 && breakGlass && (given || known || !isOverruled(state, facts, now))) {
      entry.bypassed = true;
      // An approval that the call brought is spent all the same.
      [entry.approval_id, entry.approved] = [given?.approval_id, given?.approved];
      findings = findings.map(waive);
    } else if (holding.length > 0 && !how.hasRun) {
      const outcome = hold(config, state, facts, holding, toRun, entry);
      if ('refusal' in outcome) findings = [...findings, outcome.refusal];
      else judgement.terms = outcome;
    }
  }
  if (how.hasRun && findings.some(stops)) {
    entry.ran_anyway = true;
    findings = findings.map((finding) => (stops(finding) ? shadowed(finding) : finding));
  }
  pronounce(entry, findings);
  if (!isAllowed(entry.verdict)) return judgement;
  judgement.remembered = remembered;
  // Model calls have no arguments, so a cheaper one that fits the budget is not the one that waits.
  const mayHaveApproval = holding.length > 0 || facts.call.approval_id || (!plan.isModel && wasHeld(run, entry));
  if (entry.ran_anyway ?? (!given && mayHaveApproval)) entry.overtakes = overtakenBy(config, state, facts, entry);
  return judgement;
}
