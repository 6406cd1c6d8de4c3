import { sameJson } from '@/lib/contracts/patch';
import type { PolicySpec } from '@/lib/contracts/policies';
import type { ApprovalOptions, Conditions, RuleSpec, SequenceSpec } from '@/lib/engine/model/rule-types';
import { isStricter } from '@/lib/engine/model/verdict';
import type { PlacedRule } from './rules';

export function includesAll<Item>(list: readonly Item[] = [], items: readonly Item[] = []): boolean {
  return items.every((item) => list.some((other) => sameJson(item, other)));
}

/** For lists where empty means everything. */
export function admitsAll<Item>(list: readonly Item[] | undefined, than: readonly Item[] | undefined): boolean {
  return !list?.length || (Boolean(than?.length) && includesAll(list, than));
}

const span = (window: number | undefined): number => window || Infinity;

function budgetCovers<Budget extends { window_seconds?: number; per?: string }>(
  next: Budget | undefined,
  last: Budget | undefined,
  limit: (budget: Budget) => number,
): boolean {
  if (!next || !last) return next === last;
  return next.per === last.per && limit(next) <= limit(last) && span(next.window_seconds) >= span(last.window_seconds);
}

function sequenceCovers(next: SequenceSpec | undefined, last: SequenceSpec | undefined): boolean {
  if (!next || !last) return next === last;
  return (
    next.per === last.per &&
    span(next.window_seconds) >= span(last.window_seconds) &&
    next.steps.length === last.steps.length &&
    next.steps.every(({ match, min_count = 1, egress, ...conditions }, index) => {
      const step = last.steps[index];
      return (
        match === step?.match &&
        min_count <= (step.min_count ?? 1) &&
        (!egress || egress === step.egress || (egress === true && step.egress === 'new')) &&
        conditionsCover(conditions, step)
      );
    })
  );
}

function clausesCover(next: RuleSpec['args_match'], last: RuleSpec['args_match']): boolean {
  const options = (clause: object): unknown[] => ('any' in clause ? (clause.any as unknown[]) : [clause]);
  return (next?.clauses ?? []).every((clause) =>
    last?.clauses.some((held) => includesAll(options(clause), options(held))),
  );
}

function conditionsCover(next: Conditions, last: Conditions): boolean {
  return clausesCover(next.args_match, last.args_match) && admitsAll(next.effects, last.effects);
}

function egressCovers(next: RuleSpec['egress'], last: RuleSpec['egress']): boolean {
  if (!next || !last) return !next;
  if (!includesAll(next.deny, last.deny)) return false;
  if (last.new) return Boolean(next.new || next.allow?.length) && includesAll(last.allow, next.allow);
  // The known hosts join its allow list.
  return next.new ? !last.allow?.length : admitsAll(last.allow, next.allow);
}

/** True only where it is certain that `next` matches every call that `last` does. */
function covers(next: RuleSpec, last: RuleSpec): boolean {
  const globs = (rule: RuleSpec): string[] => [rule.tool_name_glob ?? []].flat();
  return (
    (!next.surface || next.surface === last.surface) &&
    (!next.only ||
      (!!last.only &&
        includesAll(next.only.keys, last.only.keys) &&
        includesAll(next.only.agents, last.only.agents))) &&
    includesAll(last.except, next.except) &&
    admitsAll(globs(next), globs(last)) &&
    conditionsCover(next, last) &&
    egressCovers(next.egress, last.egress) &&
    sequenceCovers(next.sequence, last.sequence) &&
    budgetCovers(next.rate_limit, last.rate_limit, ({ max_calls }) => max_calls) &&
    budgetCovers(next.cap_cost, last.cap_cost, ({ max_usd }) => max_usd) &&
    (next.max_depth?.turns ?? 0) <= (last.max_depth?.turns ?? 0) &&
    (!next.provenance || !!last.provenance) &&
    admitsAll(next.after_reading?.data_classes, last.after_reading?.data_classes)
  );
}

function redactedBy({ verdict, sanitize, on_limit }: RuleSpec): string[] {
  if (!sanitize && (verdict !== 'sanitize' || on_limit)) return [];
  const named = [sanitize?.detectors, sanitize?.paths, sanitize?.patterns].flatMap((list) => list ?? []);
  return named.length > 0 ? named : ['secrets'];
}

export function easesApproval(next: ApprovalOptions = {}, last: ApprovalOptions = {}): boolean {
  return (
    !admitsAll(last.approvers, next.approvers) ||
    (last.independent === true && !next.independent) ||
    (last.allow_edit === false && next.allow_edit !== false)
  );
}

const isLive = (rule: PlacedRule | undefined): rule is PlacedRule => rule?.enabled === true && !rule.shadow_mode;

/** Whether a call that was stopped, changed or flagged may now pass more easily. When in doubt it says yes. */
export function weakensRule(before: PlacedRule | undefined, after: PlacedRule | undefined): boolean {
  const [last, next] = [before, after].map((rule) => (isLive(rule) ? rule : undefined));
  const stays = last !== undefined && last.policy_id === next?.policy_id;
  // An allow is an exception, so it weakens by growing or by running earlier.
  if (next?.verdict === 'allow')
    return !(stays && last.verdict === 'allow' && covers(last, next) && next.priority >= last.priority);
  if (!last || last.verdict === 'allow') return false;
  if (!stays || isStricter(last.verdict, next.verdict) || next.priority > last.priority || !covers(next, last))
    return true;
  if (last.verdict !== next.verdict) return false;
  return (
    !includesAll(redactedBy(next), redactedBy(last)) ||
    easesApproval(next.approval, last.approval) ||
    (!!next.on_limit && !sameJson(next.on_limit, last.on_limit))
  );
}

export function weakensPolicy(before: PolicySpec, after: PolicySpec): boolean {
  return (
    isStricter(before.default_verdict, after.default_verdict) ||
    (after.shadow_mode && !before.shadow_mode) ||
    (before.inherit_default && !after.inherit_default) ||
    (before.is_default && !after.is_default)
  );
}
