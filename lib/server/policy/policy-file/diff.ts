import { invalidField } from '@/lib/contracts/errors';
import { inStoredOrder, patchBetween, sameJson } from '@/lib/contracts/patch';
import type { FileChange } from '@/lib/contracts/policy-file';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { groupBy } from '@/lib/server/platform/group-by';
import { newId, newIds } from '@/lib/server/platform/ids';
import type { Edit, Edited } from '@/lib/server/policy/policies/edit';
import { createPolicy, deletePolicy, updatePolicy } from '@/lib/server/policy/policies/policies';
import { type PlacedRule, placeRule, ruleChange } from '@/lib/server/policy/policies/rules';
import { ruleSaver } from '@/lib/server/policy/policies/save-rules';
import { deleteToolByHand, updateToolByHand } from '@/lib/server/policy/registry/by-hand';
import { createTool } from '@/lib/server/policy/tools/tools';
import { tidy } from './export';
import type { FilePolicy, PolicyFile } from './schema';
import { type Stored, type StoredPolicy, type StoredTool, withoutReviewedFields } from './stored';

/** Changes as people see them, and the service call that makes them. */
export interface Step {
  changes: FileChange[];
  /** Completes "Cannot". */
  deed: string;
  apply: (edit: Edit) => Promise<Edited<unknown>>;
}

/** A policy's steps, and how they leave it. */
interface Saved {
  steps: Step[];
  policy?: StoredPolicy;
}

type Subject = Pick<FileChange, 'resource' | 'name' | 'policy'>;

function changeOf(subject: Subject, before: object | undefined, after: object | undefined): FileChange {
  const { resource } = subject;
  const shown = (spec?: object): FileChange['before'] =>
    spec && (resource === 'policy' ? inStoredOrder({ ...spec }) : tidy(resource, spec));
  const action = before && after ? 'update' : after ? 'create' : 'delete';
  return { action, ...subject, before: shown(before), after: shown(after) };
}

function step(subject: Subject, before: object | undefined, after: object | undefined, apply: Step['apply']): Step[] {
  if (sameJson(before, after)) return [];
  const change = changeOf(subject, before, after);
  return [{ changes: [change], deed: `${change.action} ${change.resource} "${change.name}"`, apply }];
}

/** Rules of one priority run oldest first, which a file cannot change. That matters only around an `allow`. */
function assertSameOrder({ name, rules }: FilePolicy, ages: number[]): void {
  rules.forEach((allow, at) => {
    if (allow.verdict !== 'allow') return;
    const isOlder = (other: number): boolean => (ages[other] ?? 0) < (ages[at] ?? 0);
    const swapped = rules.find(
      (rule, other) => rule.verdict !== 'allow' && rule.priority === allow.priority && other < at !== isOlder(other),
    );
    if (swapped)
      throw invalidField(
        `policy "${name}"`,
        `"${allow.label}" and "${swapped.label}" share a priority, and would run in the other order than the file lists them; give them different priorities`,
      );
  });
}

/** Rules are paired by label; those that share one, in order. */
function ruleSteps(
  policy: FilePolicy,
  stored: StoredPolicy['rules'],
  policyId: string,
): { steps: Step[]; rules: StoredPolicy['rules'] } {
  const byLabel = groupBy(
    stored.toSorted((a, b) => a.spec.priority - b.spec.priority),
    ({ spec }) => spec.label,
  );
  const pairs = policy.rules.map(({ label }) => byLabel.get(label)?.shift());
  assertSameOrder(
    policy,
    pairs.map((old, at) => (old ? stored.indexOf(old) : stored.length + at)),
  );
  const newRuleId = newIds('rule');
  const rules = policy.rules.map((spec, at) => ({ id: pairs[at]?.id ?? newRuleId(), spec }));
  const paired = new Set(pairs);
  const unpaired = stored.filter((rule) => !paired.has(rule)).sort((a, b) => a.spec.priority - b.spec.priority);
  const differing = [
    ...unpaired.map(({ id, spec }) => ({ id, name: spec.label, before: spec, after: undefined })),
    ...rules.map(({ id, spec }, at) => ({ id, name: spec.label, before: pairs[at]?.spec, after: spec })),
  ].filter(({ before, after }) => !sameJson(before, after));
  if (differing.length === 0) return { steps: [], rules };

  const placed = (spec?: RuleSpec): PlacedRule | undefined => spec && placeRule(spec, policyId);
  const logged = differing.map(({ id, before, after }) => ruleChange(id, placed(before), placed(after)));
  const save: Step = {
    changes: differing.map(({ name, before, after }) =>
      changeOf({ resource: 'rule', name, policy: policy.name }, before, after),
    ),
    deed: `save the rules of policy "${policy.name}"`,
    apply: ruleSaver(logged),
  };
  return { steps: [save], rules };
}

function policySteps(policy: FilePolicy, stored: StoredPolicy | undefined, namesDefault: boolean): Saved {
  const { rules: _rules, name, is_default, ...settings } = policy;
  const spec = { name, is_default: is_default ?? (!namesDefault && stored?.spec.is_default === true), ...settings };
  const id = stored?.id ?? newId('pol');
  const save: Step['apply'] = (edit) => (stored ? updatePolicy(edit, id, spec) : createPolicy(edit, spec, id));
  const { steps, rules } = ruleSteps(policy, stored?.rules ?? [], id);
  return {
    steps: [...step({ resource: 'policy', name }, stored?.spec, spec, save), ...steps],
    policy: { id, spec, rules },
  };
}

function toolSteps(tool: PolicyFile['tools'][number], stored: StoredTool | undefined): Step[] {
  const subject: Subject = { resource: 'tool', name: tool.tool_id };
  if (!stored) return step(subject, undefined, tool, (edit) => createTool(edit, tool));
  const [before = {}, after = {}] = [stored.spec, tool].map((spec) =>
    stored.fromMcp ? withoutReviewedFields(spec) : spec,
  );
  return step(subject, before, after, (edit) => updateToolByHand(edit, stored.id, patchBetween(before, after)));
}

/** What turns the workspace into the file, in an order that the services accept, and the policies that it will then have. */
export function stepsToMatch(
  stored: Stored,
  file: PolicyFile,
  prune: boolean,
): { steps: Step[]; policies: StoredPolicy[] } {
  const namesDefault = file.policies.some((policy) => policy.is_default);
  const policies = new Map(stored.policies.map((policy) => [policy.spec.name, policy]));
  const tools = new Map(stored.tools.map((tool) => [tool.spec.tool_id, tool]));
  const take = <Item>(items: Map<string, Item>, name: string): Item | undefined => {
    const item = items.get(name);
    items.delete(name);
    return item;
  };
  // The new default comes first, since a workspace is never without one.
  const listed = file.policies
    .toSorted((a, b) => Number(b.is_default === true) - Number(a.is_default === true))
    .map((policy) => policySteps(policy, take(policies, policy.name), namesDefault));
  const toolSaves = file.tools.flatMap((tool) => toolSteps(tool, take(tools, tool.tool_id)));
  const toolRemovals = [...tools.values()]
    .filter(({ fromMcp }) => prune && !fromMcp)
    .flatMap(({ id, spec }) =>
      step({ resource: 'tool', name: spec.tool_id }, spec, undefined, (edit) => deleteToolByHand(edit, id)),
    );
  const leftOut = [...policies.values()].map(({ id, spec, rules }): Saved => {
    const subject: Subject = { resource: 'policy', name: spec.name };
    const labels = rules.map((rule) => rule.spec.label);
    if (prune && (namesDefault || !spec.is_default))
      return { steps: step(subject, { ...spec, rules: labels }, undefined, (edit) => deletePolicy(edit, id)) };
    // Losing the default's place takes its rules off every key, which the diff has to show.
    const demoted = { ...spec, is_default: spec.is_default && !namesDefault };
    const steps = step(subject, spec, demoted, (edit) => updatePolicy(edit, id, demoted));
    return { steps, policy: { id, spec: demoted, rules } };
  });
  const stepsOf = (saved: Saved[]): Step[] => saved.flatMap(({ steps }) => steps);
  return {
    steps: [...toolRemovals, ...stepsOf(listed), ...toolSaves, ...stepsOf(leftOut)],
    policies: [...listed, ...leftOut].flatMap(({ policy }) => policy ?? []),
  };
}
