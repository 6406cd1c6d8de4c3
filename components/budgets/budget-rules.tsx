'use client';

import { Gauge } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { links } from '@/lib/client/links';
import { useWholeList } from '@/lib/client/use-whole-list';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { describeRule } from '@/lib/engine/describe/rule';

export function BudgetRules(): ReactNode {
  const rules = useWholeList(ruleEndpoints.list);
  const budgets = rules.data?.items.filter(
    ({ rate_limit, cap_cost, max_depth }) => rate_limit ?? cap_cost ?? max_depth,
  );
  return (
    <Card flush title="Budget rules" description="Tools and keys can carry limits of their own too.">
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
            {items.map((rule) => (
              <li key={rule.id} className="px-4 py-2.5">
                <div className="flex items-center gap-2">
                  <Link href={links.rule(rule.id)} className="link font-medium wrap-anywhere">
                    {rule.label}
                  </Link>
                  {!rule.enabled && <Badge>Off</Badge>}
                  <Link href={links.events({ rule_id: rule.id })} className="link ml-auto shrink-0 text-xs">
                    See its hits
                  </Link>
                </div>
                <p className="wrap-anywhere text-fg-muted">{describeRule(rule)}</p>
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
