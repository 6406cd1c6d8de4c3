'use client';

import type { ReactNode } from 'react';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { useNow } from '@/lib/client/use-now';
import { useWholeList } from '@/lib/client/use-whole-list';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { describeRule } from '@/lib/engine/describe/rule';
import { warningsFor } from '@/lib/engine/describe/warnings';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { isUnconditional } from '../stops-everything';
import { useEditor } from './context';

export function SummaryCard({
  spec,
  policyId,
  ruleId,
}: {
  spec?: RuleSpec;
  policyId: string;
  ruleId?: string;
}): ReactNode {
  const { tools, keys } = useEditor();
  const now = useNow(60_000);
  const rules = useWholeList(ruleEndpoints.list).data?.items ?? [];
  const siblings = rules.filter(({ id, policy_id }) => id !== ruleId && policy_id === policyId);
  const keyIds = keys.length > 0 ? keys.map(({ id }) => id) : undefined;
  const warnings = spec ? warningsFor(spec, { tools, siblings, keyIds, now }) : [];
  return (
    <Card title="In plain English" actions={spec && <VerdictBadge verdict={spec.verdict} shadow={spec.shadow_mode} />}>
      <div className="flex flex-col gap-3">
        {spec ? (
          <p className="text-[15px]/6 wrap-anywhere">
            {describeRule(spec, (id) => keys.find((key) => key.id === id)?.name ?? id)}
          </p>
        ) : (
          <p className="text-fg-muted">Complete the rule to read it here.</p>
        )}
        {spec?.notes && <p className="line-clamp-4 wrap-anywhere text-fg-muted">{spec.notes}</p>}
        {spec && isUnconditional(spec) && <Callout>It has no conditions yet, so it covers every call.</Callout>}
        {warnings.length > 0 && (
          <Callout tone="warning" title="This may never match">
            <ul>
              {warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </Callout>
        )}
      </div>
    </Card>
  );
}
