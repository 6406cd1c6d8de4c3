import { PowerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Badge } from '@/components/ui/badge';
import type { PolicySpec } from '@/lib/contracts/policies';
import type { RuleSpec } from '@/lib/engine/model/rule-types';

/** What a rule does today: nothing while it is off, and only a record while it or its policy is in shadow mode. */
export function RuleStateBadge({ rule, policy }: { rule: RuleSpec; policy: PolicySpec | undefined }): ReactNode {
  if (!rule.enabled) return <Badge icon={PowerOff}>Off</Badge>;
  return <VerdictBadge verdict={rule.verdict} shadow={rule.shadow_mode || policy?.shadow_mode} />;
}
