'use client';

import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { useNow } from '@/lib/client/use-now';
import { useWholeList } from '@/lib/client/use-whole-list';
import type { PolicyView } from '@/lib/contracts/policies';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { describeRule } from '@/lib/engine/describe/rule';
import { warningsFor } from '@/lib/engine/describe/warnings';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { RuleStateBadge } from '../rule-state-badge';
import { isUnconditional } from '../stops-everything';
import { useEditor } from './context';

export function SummaryCard({
  spec,
  policy,
  ruleId,
}: {
  spec?: RuleSpec;
  policy?: PolicyView;
  ruleId?: string;
}): ReactNode {
  const { tools, keys } = useEditor();
  const now = useNow(60_000);
  const rules = useWholeList(ruleEndpoints.list).data?.items ?? [];
  const siblings = rules.filter(({ id, policy_id }) => id !== ruleId && policy_id === policy?.id);
  const keyIds = keys.length > 0 ? keys.map(({ id }) => id) : undefined;
  const warnings = spec ? warningsFor(spec, { tools, siblings, keyIds, now }) : [];
  return (
    <Card title="In plain English" actions={spec && <RuleStateBadge rule={spec} policy={policy} />}>
      <div className="flex flex-col gap-3">
        {spec ? (
          <p className="text-[15px]/6 wrap-anywhere">
            {describeRule(spec, (id) => keys.find((key) => key.id === id)?.name ?? id)}
          </p>
        ) : (
          <p className="text-fg-muted">Complete the rule to read it here.</p>
        )}
        {spec?.notes && !spec.preset && <p className="line-clamp-4 wrap-anywhere text-fg-muted">{spec.notes}</p>}
        {spec && !spec.enabled && <Callout>It is switched off, so it matches nothing.</Callout>}
        {spec?.enabled && policy?.shadow_mode && (
          <Callout>Its policy is in shadow mode, so it only records what it would have done.</Callout>
        )}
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
