import { invalidField } from '@/lib/contracts/errors';
import { inStoredOrder, patchBetween, sameJson } from '@/lib/contracts/patch';
import type { FileChange } from '@/lib/contracts/policy-file';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import type { Edit, Edited } from '@/lib/server/policy/policies/edit';
import { createPolicy, deletePolicy, updatePolicy } from '@/lib/server/policy/policies/policies';
import { createRule, deleteRule, updateRule } from '@/lib/server/policy/policies/rules';
import { deleteToolByHand, updateToolByHand } from '@/lib/server/policy/registry/by-hand';
import { createTool } from '@/lib/server/policy/tools/tools';
import { tidy } from './export';
import type { FilePolicy, PolicyFile } from './schema';
import { type Stored, type StoredPolicy, type StoredTool, withoutReviewedFields } from './stored';

/** A change as people see it, and the service call that makes it. */
export interface Step {
  change: FileChange;
  apply: (edit: Edit) => Promise<Edited<unknown>>;
}

type Subject = Pick<FileChange, 'resource' | 'name' | 'policy'>;

function step(subject: Subject, before: object | undefined, after: object | undefined, apply: Step['apply']): Step[] {
  if (sameJson(before, after)) return [];
  const { resource } = subject;
  const shown = (spec?: object): FileChange['before'] =>
    spec && (resource === 'policy' ? inStoredOrder({ ...spec }) : tidy(resource, spec));
  const action = before && after ? 'update' : after ? 'create' : 'delete';
  return [{ change: { action, ...subject, before: shown(before), after: shown(after) }, apply }];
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
function ruleSteps(policy: FilePolicy, stored: StoredPolicy['rules'], policyId: () => string | undefined): Step[] {
  const subject = ({ label }: RuleSpec): Subject => ({ resource: 'rule', name: label, policy: policy.name });
  const unpaired = stored.toSorted((a, b) => a.spec.priority - b.spec.priority);
  const pairs = policy.rules.map(({ label }) => {
    const at = unpaired.findIndex(({ spec }) => spec.label === label);
    return at < 0 ? undefined : unpaired.splice(at, 1)[0];
  });
  assertSameOrder(
    policy,
    pairs.map((old, at) => (old ? stored.indexOf(old) : stored.length + at)),
  );
  return [
    ...unpaired.flatMap(({ id, spec }) => step(subject(spec), spec, undefined, (edit) => deleteRule(edit, id))),
    ...policy.rules.flatMap((rule, at) => {
      const old = pairs[at];
      return step(subject(rule), old?.spec, rule, (edit) =>
        old
          ? updateRule(edit, old.id, patchBetween(old.spec, rule))
          : createRule(edit, { ...rule, policy_id: policyId() }),
      );
    }),
  ];
}

function policySteps(policy: FilePolicy, stored: StoredPolicy | undefined, namesDefault: boolean): Step[] {
  const { rules: _rules, name, is_default, ...settings } = policy;
  const spec = { name, is_default: is_default ?? (!namesDefault && stored?.spec.is_default === true), ...settings };
  let id = stored?.id;
  const save: Step['apply'] = async (edit) => {
    const saved = await (stored ? updatePolicy(edit, stored.id, spec) : createPolicy(edit, spec));
    id = saved.result.id;
    return saved;
  };
  return [
    ...step({ resource: 'policy', name }, stored?.spec, spec, save),
    ...ruleSteps(policy, stored?.rules ?? [], () => id),
  ];
}

function toolSteps(tool: PolicyFile['tools'][number], stored: StoredTool | undefined): Step[] {
  const subject: Subject = { resource: 'tool', name: tool.tool_id };
  if (!stored) return step(subject, undefined, tool, (edit) => createTool(edit, tool));
  const [before = {}, after = {}] = [stored.spec, tool].map((spec) =>
    stored.fromMcp ? withoutReviewedFields(spec) : spec,
  );
  return step(subject, before, after, (edit) => updateToolByHand(edit, stored.id, patchBetween(before, after)));
}

/** What turns the workspace into the file, in an order that the services accept. */
export function stepsToMatch(stored: Stored, file: PolicyFile, prune: boolean): Step[] {
  const namesDefault = file.policies.some((policy) => policy.is_default);
  const policies = new Map(stored.policies.map((policy) => [policy.spec.name, policy]));
  const tools = new Map(stored.tools.map((tool) => [tool.spec.tool_id, tool]));
  const take = <Item>(items: Map<string, Item>, name: string): Item | undefined => {
    const item = items.get(name);
    items.delete(name);
    return item;
  };
  const saves = [
    // The new default comes first, since a workspace is never without one.
    ...file.policies
      .toSorted((a, b) => Number(b.is_default === true) - Number(a.is_default === true))
      .flatMap((policy) => policySteps(policy, take(policies, policy.name), namesDefault)),
    ...file.tools.flatMap((tool) => toolSteps(tool, take(tools, tool.tool_id))),
  ];
  const toolRemovals = [...tools.values()]
    .filter(({ fromMcp }) => prune && !fromMcp)
    .flatMap(({ id, spec }) =>
      step({ resource: 'tool', name: spec.tool_id }, spec, undefined, (edit) => deleteToolByHand(edit, id)),
    );
  const leftOut = [...policies.values()].flatMap(({ id, spec, rules }) => {
    const subject: Subject = { resource: 'policy', name: spec.name };
    const labels = rules.map((rule) => rule.spec.label);
    if (prune && (namesDefault || !spec.is_default))
      return step(subject, { ...spec, rules: labels }, undefined, (edit) => deletePolicy(edit, id));
    // Losing the default's place takes its rules off every key, which the diff has to show.
    const demoted = { ...spec, is_default: spec.is_default && !namesDefault };
    return step(subject, spec, demoted, (edit) => updatePolicy(edit, id, demoted));
  });
  return [...toolRemovals, ...saves, ...leftOut];
}
