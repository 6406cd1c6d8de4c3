import type { BacktestRequest } from '@/lib/contracts/backtest';
import { notFound } from '@/lib/contracts/errors';
import { sameJson } from '@/lib/contracts/patch';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import { draftIdOf, policyIdIn, withDraftRules } from '@/lib/server/policy/policies/draft';

export interface Proposal {
  source: ConfigSource;
  allKeys: boolean;
  /** The ids that the drafts have in `source`. */
  draftIds: string[];
  /** What to compare with, where neither the live verdicts nor the saved configuration would isolate the drafts. */
  without?: ConfigSource;
}

/** The workspace's configuration as the request would have it. */
export function propose(saved: ConfigSource, request: BacktestRequest): Proposal {
  const { enforce_key_id, enforce_shadow, remove_rule_ids = [] } = request;
  const policyId = policyIdIn(saved, request.policy_id);
  if (enforce_key_id !== undefined && !saved.keys.some(({ id }) => id === enforce_key_id)) throw notFound('key');
  if (!remove_rule_ids.every((removed) => saved.rules.some(({ id }) => id === removed))) throw notFound('rule');

  // A policy is tried before any key is moved to it, and would otherwise never change a verdict.
  const isUsed = policyId === policyIdIn(saved, undefined) || saved.keys.some((key) => key.policy_id === policyId);
  const allKeys = request.all_keys ?? !isUsed;
  const enforced = enforce_shadow ? { shadow_mode: false } : {};
  const source: ConfigSource = {
    ...saved,
    policies: saved.policies.map((policy) =>
      policy.id === policyId ? { ...policy, ...request.policy, ...enforced } : policy,
    ),
    rules: withDraftRules(saved, policyId, request.rules)
      .rules.filter(({ id }) => !remove_rule_ids.includes(id))
      .map((rule) => (rule.policy_id === policyId ? { ...rule, ...enforced } : rule)),
    keys: saved.keys.map((key) => ({
      ...key,
      policy_id: allKeys ? policyId : key.policy_id,
      mode: key.id === enforce_key_id ? 'enforce' : key.mode,
    })),
  };
  const draftIds = (request.rules ?? []).map(draftIdOf);
  if (draftIds.length === 0) return { source, allKeys, draftIds };

  const untouched = { ...saved, keys: saved.keys.map((key) => (allKeys ? { ...key, policy_id: policyId } : key)) };
  if (!sameJson(source, untouched)) return { source, allKeys, draftIds, without: allKeys ? untouched : undefined };
  // The drafts are saved rules as they stand, so the question is what those rules do.
  const rules = source.rules.filter(({ id }) => !draftIds.includes(id));
  return { source, allKeys, draftIds, without: { ...source, rules } };
}
