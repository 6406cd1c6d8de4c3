import { useConfirm } from '@/components/ui/confirm-dialog';
import { hasConditions, RULE_BLOCKS, type RuleSpec } from '@/lib/engine/model/rule-types';

export function isUnconditional(rule: RuleSpec): boolean {
  const narrowed = hasConditions(rule) || rule.only || rule.surface || RULE_BLOCKS.some((block) => rule[block]);
  return !narrowed && [rule.tool_name_glob ?? '*'].flat().some((glob) => /^\*+$/.test(glob));
}

function stopsEverything(rule: RuleSpec): boolean {
  const stops = rule.verdict === 'deny' || rule.verdict === 'pending_approval';
  return stops && rule.enabled && !rule.shadow_mode && isUnconditional(rule);
}

/** Resolves to whether a change may be saved. It asks first if the rule would begin to stop every call. */
export function useMayStopEverything(): (rule: RuleSpec, before?: RuleSpec) => Promise<boolean> {
  const confirm = useConfirm();
  return async (rule, before) => {
    if (!stopsEverything(rule) || (before?.verdict === rule.verdict && stopsEverything(before))) return true;
    const verb = rule.verdict === 'deny' ? 'Deny' : 'Hold';
    return confirm({
      title: `${verb} every call?`,
      description: 'This rule names no tool and has no condition, so it stops every agent under its policy.',
      confirmLabel: `${verb} every call`,
      destructive: true,
    });
  };
}
