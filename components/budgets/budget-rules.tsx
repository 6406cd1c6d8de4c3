'use client';

import { Gauge } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { RuleStateBadge } from '@/components/rules/rule-state-badge';
import { useRuleSentence } from '@/components/rules/use-rule-sentence';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { links } from '@/lib/client/links';
import { useWholeList } from '@/lib/client/use-whole-list';
import { policyEndpoints } from '@/lib/contracts/policies';
import { isBudget } from '@/lib/contracts/rule-spec';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { BudgetUsage } from './budget-usage';

/** Each budget on screen polls its own use. */
const BUDGETS_AT_A_TIME = 10;
const SUBJECTS_SHOWN = 3;

export function BudgetRules(): ReactNode {
  const rules = useWholeList(ruleEndpoints.list);
  const policies = useWholeList(policyEndpoints.list).data?.items;
  const sentenceOf = useRuleSentence();
  const [shown, setShown] = useState(BUDGETS_AT_A_TIME);
  const budgets = rules.data?.items.filter(isBudget);
  const more = (budgets?.length ?? 0) > shown && (
    <Button size="sm" onClick={() => setShown(shown + BUDGETS_AT_A_TIME)}>
      Show more budgets
    </Button>
  );
  return (
    <Card
      flush
      title="Use against the limit"
      description="As of now, fullest first. Tools and keys can carry limits of their own too."
      footer={more}
    >
      <QueryState
        query={{ ...rules, data: budgets }}
        empty={{
          icon: Gauge,
          title: 'No budget rules',
          description: "A budget caps calls, cost or a run's loop depth.",
        }}
      >
        {(items) => (
          <ul className="divide-y">
            {items.slice(0, shown).map((rule) => (
              <li key={rule.id} className="px-4 py-3">
                <div className="flex items-center gap-2">
                  <Link href={links.rule(rule.id)} className="link font-medium wrap-anywhere">
                    {rule.label}
                  </Link>
                  <RuleStateBadge rule={rule} policy={policies?.find(({ id }) => id === rule.policy_id)} />
                  <Link href={links.events({ rule_id: rule.id })} className="link ml-auto shrink-0 text-xs">
                    See its hits
                  </Link>
                </div>
                <p className="mb-2 wrap-anywhere text-fg-muted">{sentenceOf(rule)}</p>
                {rule.enabled && <BudgetUsage ruleId={rule.id} shown={SUBJECTS_SHOWN} />}
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
