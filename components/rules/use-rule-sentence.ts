import { useCan } from '@/lib/client/account';
import { useWholeList } from '@/lib/client/use-whole-list';
import { keyEndpoints } from '@/lib/contracts/keys';
import type { RuleView } from '@/lib/contracts/rules';
import { describeRule } from '@/lib/engine/describe/rule';

/** A saved rule as a sentence, with its keys by name for a reader who may list them. */
export function useRuleSentence(): (rule: RuleView) => string {
  const keys = useWholeList(keyEndpoints.list, undefined, useCan()('keys:read')).data?.items;
  const nameOf = (id: string): string => keys?.find((key) => key.id === id)?.name ?? id;
  return (rule) => (rule.preset && !rule.only && !rule.except ? rule.summary : describeRule(rule, nameOf));
}
