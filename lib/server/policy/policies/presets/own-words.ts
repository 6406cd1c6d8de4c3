import { sameJson } from '@/lib/contracts/patch';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { type Preset, PRESETS } from './catalogue';

const BESIDE_THE_MEANING = ['label', 'notes', 'priority', 'enabled', 'shadow_mode', 'preset', 'policy_id'];

function meaningOf(rule: object): object {
  return Object.fromEntries(Object.entries(rule).filter(([field]) => !BESIDE_THE_MEANING.includes(field)));
}

export function tightenedDescription({ description, tightening }: Preset): string {
  return `${description} Tightened: ${tightening}`;
}

/** A preset's description reads better than a sentence made from its fields, but is true only until they are edited. */
export function presetsOwnWords(rule: RuleSpec): string | undefined {
  const preset = PRESETS.find(({ id }) => id === rule.preset);
  if (!preset) return undefined;
  const means = (other: object): boolean => sameJson(meaningOf(rule), meaningOf(other));
  if (means(preset.rule)) return preset.description;
  return means({ ...preset.rule, ...preset.tighten(preset.rule as RuleSpec) })
    ? tightenedDescription(preset)
    : undefined;
}
