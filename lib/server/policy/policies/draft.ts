import { notFound } from '@/lib/contracts/errors';
import { ruleSpecSchema } from '@/lib/contracts/rule-spec';
import type { DraftRule } from '@/lib/contracts/rules';
import { validate } from '@/lib/contracts/validate';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import type { Rule } from '@/lib/engine/model/rule-types';

/** With no id, the default policy's. */
export function policyIdIn({ policies }: ConfigSource, id: string | undefined): string {
  const policy = policies.find((policy) => (id === undefined ? policy.is_default : policy.id === id));
  if (!policy) throw notFound('policy');
  return policy.id;
}

export function draftIdOf({ id }: { id?: string }, index: number): string {
  return id ?? `draft_${index + 1}`;
}

/** A draft with an id takes that saved rule's place. Any other comes last, as it would once saved, as `draft_N`. */
export function withDraftRules(
  source: ConfigSource,
  policyId: string | undefined,
  drafts: DraftRule[] = [],
): ConfigSource {
  const rules = new Map<string, Rule>(source.rules.map((rule) => [rule.id, rule]));
  drafts.forEach(({ id, policy_id, ...draft }, index) => {
    const spec = validate(ruleSpecSchema, draft, `rules[${index}]`);
    const saved = id === undefined ? undefined : rules.get(id);
    if (id !== undefined && !saved) throw notFound('rule');
    const rule = {
      ...spec,
      id: draftIdOf({ id }, index),
      policy_id: policyIdIn(source, policy_id ?? saved?.policy_id ?? policyId),
    };
    rules.set(rule.id, rule);
  });
  return { ...source, rules: [...rules.values()] };
}
