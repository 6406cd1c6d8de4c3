import { notFound } from '@/lib/contracts/errors';
import { applyPatch, inStoredOrder, sameJson } from '@/lib/contracts/patch';
import { ruleSpecReplacing, ruleSpecSchema } from '@/lib/contracts/rule-spec';
import type { NewRuleInput, RulePatch, RuleRecord } from '@/lib/contracts/rules';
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
import { ruleSaver } from './save-rules';
import { weakensRule } from './weakening';

/** A rule as changes and versions record it. */
export type PlacedRule = RuleSpec & { policy_id: string };

export function ruleSpecOf(row: RuleRow): RuleSpec {
  return row.spec as unknown as RuleSpec;
}

export function placedRuleOf(row: RuleRow): PlacedRule {
  return { ...ruleSpecOf(row), policy_id: row.policy_id };
}

/** As it will be read back, so that a change shows its fields in one order before and after. */
export function placeRule(spec: RuleSpec, policy_id: string): PlacedRule {
  return { ...inStoredOrder(spec), policy_id };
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

async function saveRule(
  edit: Edit,
  id: string,
  before: PlacedRule | undefined,
  after: PlacedRule,
): Promise<Edited<RuleRecord>> {
  const { changes } = await ruleSaver([ruleChange(id, before, after)])(edit);
  return { result: toRuleRecord(await getRuleRow(edit.tx, edit.workspaceId, id)), changes };
}

export async function createRule(
  edit: Edit,
  { policy_id, ...input }: NewRuleInput,
  id = newId('rule'),
): Promise<Edited<RuleRecord>> {
  const spec = validate(ruleSpecSchema, input);
  const policy = await getPolicyRow(edit.tx, edit.workspaceId, policy_id);
  return saveRule(edit, id, undefined, placeRule(spec, policy.id));
}

export async function updateRule(
  edit: Edit,
  id: string,
  { policy_id, ...patch }: RulePatch,
): Promise<Edited<RuleRecord>> {
  const { tx, workspaceId: workspace_id } = edit;
  const before = await getRuleRow(tx, workspace_id, id);
  const spec = validate(ruleSpecReplacing(ruleSpecOf(before)), applyPatch(ruleSpecOf(before), patch));
  const policyId =
    policy_id === undefined ? before.policy_id : (await getPolicyRow(tx, workspace_id, policy_id ?? undefined)).id;
  if (policyId === before.policy_id && sameJson(spec, before.spec))
    return { result: toRuleRecord(before), changes: [] };
  return saveRule(edit, id, placedRuleOf(before), placeRule(spec, policyId));
}

export async function deleteRule(edit: Edit, id: string): Promise<Edited<undefined>> {
  const before = placedRuleOf(await getRuleRow(edit.tx, edit.workspaceId, id));
  return ruleSaver([ruleChange(id, before, undefined)])(edit);
}
