import { stringify } from 'yaml';
import { inStoredOrder } from '@/lib/contracts/patch';
import { ruleShape } from '@/lib/contracts/rule-fields';
import { toolShape } from '@/lib/contracts/tool-fields';
import { type Stored, withoutReviewedFields } from './stored';

const ORDERS = { rule: Object.keys(ruleShape), tool: Object.keys(toolShape) };
const UNSAID: Record<string, unknown> = { enabled: true, shadow_mode: false };

/** One order of fields and no needless ones, so that two exports differ only where the configuration does. */
export function tidy(resource: keyof typeof ORDERS, spec: object): Record<string, unknown> {
  const order = ORDERS[resource];
  const fields = Object.entries(inStoredOrder(spec)).filter(([field, value]) => value !== UNSAID[field]);
  return Object.fromEntries(fields.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
}

export function toYaml({ policies, tools }: Stored): string {
  const file = {
    version: 1,
    policies: policies.map(({ spec, rules }) => ({
      ...spec,
      rules: rules
        .map((rule) => rule.spec)
        .sort((a, b) => a.priority - b.priority)
        .map((rule) => tidy('rule', rule)),
    })),
    tools: tools.map(({ spec, fromMcp }) => tidy('tool', fromMcp ? withoutReviewedFields(spec) : spec)),
  };
  return stringify(file, { lineWidth: 0, aliasDuplicateObjects: false });
}
