import type { Page } from '@/lib/contracts/common';
import { ApiError, notFound } from '@/lib/contracts/errors';
import { patchBetween } from '@/lib/contracts/patch';
import type { PresetRecord, RulePatch } from '@/lib/contracts/rules';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Rule as RuleRow } from '@/lib/server/platform/db/generated/client';
import type { Edit, Edited } from '../edit';
import { getPolicyRow } from '../policies';
import { createRule, getRuleRow, ruleSpecOf, toRuleRecord, updateRule } from '../rules';
import { type Preset, PRESETS } from './catalogue';
import { tightenedDescription } from './own-words';

export function tighteningOf(preset: Preset, rule: RuleSpec): RulePatch {
  const notes = rule.notes === preset.description ? tightenedDescription(preset) : rule.notes;
  const stricter = { ...rule, ...preset.tighten(rule), enabled: true, shadow_mode: false };
  const patch = patchBetween(rule, stricter);
  return Object.keys(patch).length > 0 ? { ...patch, notes } : {};
}

function present(preset: Preset, row: RuleRow | null): PresetRecord {
  const { id, rule, description, tightening } = preset;
  const state = !row
    ? 'missing'
    : Object.keys(tighteningOf(preset, ruleSpecOf(row))).length > 0
      ? 'standard'
      : 'tightened';
  return { id, label: rule.label, description, tightening, state, rule: row && toRuleRecord(row) };
}

export function presetById(id: string): Preset {
  const preset = PRESETS.find((preset) => preset.id === id);
  if (!preset) throw notFound('preset');
  return preset;
}

function findRule(db: Tx, workspace_id: string, policy_id: string, preset: Preset): Promise<RuleRow | null> {
  return db.rule.findFirst({
    where: { workspace_id, policy_id, spec: { path: ['preset'], equals: preset.id } },
    orderBy: { id: 'asc' },
  });
}

export async function listPresets(db: Tx, workspaceId: string, policyId: string): Promise<Page<PresetRecord>> {
  await getPolicyRow(db, workspaceId, policyId);
  const items = await Promise.all(
    PRESETS.map(async (preset) => present(preset, await findRule(db, workspaceId, policyId, preset))),
  );
  return { items, next_cursor: null };
}

export async function addPreset(edit: Edit, policyId: string, presetId: string): Promise<Edited<PresetRecord>> {
  const preset = presetById(presetId);
  if (await findRule(edit.tx, edit.workspaceId, policyId, preset))
    throw new ApiError('conflict', 'This policy already has that preset.');
  const { result, changes } = await createRule(edit, {
    ...preset.rule,
    policy_id: policyId,
    preset: preset.id,
    notes: preset.description,
  });
  return { result: present(preset, await getRuleRow(edit.tx, edit.workspaceId, result.id)), changes };
}

export async function tightenPreset(edit: Edit, policyId: string, presetId: string): Promise<Edited<PresetRecord>> {
  const preset = presetById(presetId);
  const row = await findRule(edit.tx, edit.workspaceId, policyId, preset);
  if (!row) throw notFound('preset rule');
  const obstacle = preset.obstacle?.(ruleSpecOf(row));
  if (obstacle) throw new ApiError('conflict', `${obstacle} Edit the rule, or delete it and add the preset again.`);
  const { changes } = await updateRule(edit, row.id, tighteningOf(preset, ruleSpecOf(row)));
  return { result: present(preset, await getRuleRow(edit.tx, edit.workspaceId, row.id)), changes };
}
