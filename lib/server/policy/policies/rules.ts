import { ApiError, notFound } from '@/lib/contracts/errors';
import { applyPatch, sameJson } from '@/lib/contracts/patch';
import { ruleSpecReplacing, ruleSpecSchema } from '@/lib/contracts/rule-spec';
import { type NewRuleInput, RULE_LIMITS, type RulePatch, type RuleRecord } from '@/lib/contracts/rules';
import { validate } from '@/lib/contracts/validate';
import { describeRule } from '@/lib/engine/describe/rule';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Rule as RuleRow } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import type { Edit, Edited } from './edit';
import { getPolicyRow } from './policies';
import { presetsOwnWords } from './presets/own-words';
import { recordChange } from './record-change';
import { weakensRule } from './weakening';

/** A rule as changes and versions record it. */
export type PlacedRule = RuleSpec & { policy_id: string };

export function ruleSpecOf(row: RuleRow): RuleSpec {
  return row.spec as unknown as RuleSpec;
}

export function placedRuleOf(row: RuleRow): PlacedRule {
  return { ...ruleSpecOf(row), policy_id: row.policy_id };
}

export function toRuleRecord(row: RuleRow): RuleRecord {
  const rule = placedRuleOf(row);
  const summary = presetsOwnWords(rule) ?? describeRule(rule);
  return { id: row.id, ...rule, summary, created_at: row.created_at, updated_at: row.updated_at };
}

export async function getRuleRow(db: Tx, workspace_id: string, id: string): Promise<RuleRow> {
  const row = await db.rule.findUnique({ where: { workspace_id_id: { workspace_id, id } } });
  if (!row) throw notFound('rule');
  return row;
}

export function ruleChange(id: string, before: PlacedRule | undefined, after: PlacedRule | undefined): ConfigChange {
  const action = before && after ? 'update' : after ? 'create' : 'delete';
  const name = (after ?? before)?.label ?? id;
  return { action, resource: 'rule', resource_id: id, name, before, after, weakens: weakensRule(before, after) };
}

async function record(edit: Edit, before: RuleRow | undefined, after: RuleRow | undefined): Promise<ConfigChange[]> {
  const rows = [before, after].filter((row) => row !== undefined);
  const change = ruleChange(rows[0]?.id ?? '', before && placedRuleOf(before), after && placedRuleOf(after));
  return [
    await recordChange(
      edit,
      rows.map(({ policy_id }) => policy_id),
      change,
    ),
  ];
}

export async function createRule(
  edit: Edit,
  { policy_id, ...input }: NewRuleInput,
  id = newId('rule'),
): Promise<Edited<RuleRecord>> {
  const { tx, workspaceId: workspace_id } = edit;
  const spec: object = validate(ruleSpecSchema, input);
  const policy = await getPolicyRow(tx, workspace_id, policy_id);
  if ((await tx.rule.count({ where: { workspace_id } })) >= RULE_LIMITS.rules)
    throw new ApiError(
      'unprocessable',
      `A workspace holds at most ${RULE_LIMITS.rules} rules. Delete or merge some first.`,
    );
  const row = await tx.rule.create({ data: { workspace_id, id, policy_id: policy.id, spec } });
  return { result: toRuleRecord(row), changes: await record(edit, undefined, row) };
}

export async function updateRule(
  edit: Edit,
  id: string,
  { policy_id, ...patch }: RulePatch,
): Promise<Edited<RuleRecord>> {
  const { tx, workspaceId: workspace_id } = edit;
  const before = await getRuleRow(tx, workspace_id, id);
  const spec: object = validate(ruleSpecReplacing(ruleSpecOf(before)), applyPatch(ruleSpecOf(before), patch));
  const policyId =
    policy_id === undefined ? before.policy_id : (await getPolicyRow(tx, workspace_id, policy_id ?? undefined)).id;
  if (policyId === before.policy_id && sameJson(spec, before.spec))
    return { result: toRuleRecord(before), changes: [] };
  const after = await tx.rule.update({
    where: { workspace_id_id: { workspace_id, id } },
    data: { policy_id: policyId, spec },
  });
  return { result: toRuleRecord(after), changes: await record(edit, before, after) };
}

export async function deleteRule(edit: Edit, id: string): Promise<Edited<undefined>> {
  const { tx, workspaceId: workspace_id } = edit;
  const before = await getRuleRow(tx, workspace_id, id);
  await tx.rule.delete({ where: { workspace_id_id: { workspace_id, id } } });
  return { result: undefined, changes: await record(edit, before, undefined) };
}
