'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Switch } from '@/components/ui/switch';
import { type Column, Table } from '@/components/ui/table';
import { useCan } from '@/lib/client/account';
import { useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { describeRequirement } from '@/lib/contracts/roles';
import type { PolicyView } from '@/lib/contracts/policies';
import { ruleEndpoints, type RuleView } from '@/lib/contracts/rules';
import { RuleMenu } from './rule-menu';
import { RuleStateBadge } from './rule-state-badge';
import { useMayStopEverything } from './stops-everything';
import { useRuleSentence } from './use-rule-sentence';

function EnabledSwitch({ rule }: { rule: RuleView }): ReactNode {
  const { id, label, enabled } = rule;
  const mayStopEverything = useMayStopEverything();
  const mayWrite = useCan()('policies:write');
  const update = useApiMutation(ruleEndpoints.update, { success: enabled ? 'Rule switched off' : 'Rule switched on' });
  async function turn(on: boolean): Promise<void> {
    if (await mayStopEverything({ ...rule, enabled: on }, rule))
      update.mutate({ params: { id }, body: { enabled: on } });
  }
  return (
    <Switch
      aria-label={`Enable ${label}`}
      title={mayWrite ? undefined : `Needs ${describeRequirement('policies:write')}`}
      checked={enabled}
      disabled={!mayWrite || update.isPending}
      onCheckedChange={(on) => void turn(on)}
    />
  );
}

/** In the order that they run. The policy column shows when there is more than one. */
export function RulesTable({ rules, policies }: { rules: RuleView[]; policies: PolicyView[] }): ReactNode {
  const router = useRouter();
  const sentenceOf = useRuleSentence();
  const policyOf = (rule: RuleView): PolicyView | undefined => policies.find(({ id }) => id === rule.policy_id);
  const policyColumn: Column<RuleView> = {
    header: 'Policy',
    from: 'lg',
    className: 'max-w-40 truncate',
    cell: (rule) => policyOf(rule)?.name,
  };
  const columns: Column<RuleView>[] = [
    { header: 'Priority', from: 'md', className: 'w-16 text-fg-muted tabular-nums', cell: ({ priority }) => priority },
    {
      header: 'Rule',
      className: 'w-full max-w-0',
      cell: (rule) => (
        <div className="py-0.5">
          <div className="flex items-center gap-2">
            <Link href={links.rule(rule.id)} className="line-clamp-2 font-medium wrap-anywhere hover:underline">
              {rule.label}
            </Link>
            {rule.preset && <Badge className="max-sm:hidden">Preset</Badge>}
          </div>
          <p className="line-clamp-2 text-xs wrap-anywhere text-fg-muted">{sentenceOf(rule)}</p>
          {rule.warnings.length > 0 && (
            <p className="line-clamp-2 text-xs wrap-anywhere text-fg-muted">
              <Badge tone="warning">Check</Badge> {rule.warnings.join(' ')}
            </p>
          )}
        </div>
      ),
    },
    ...(policies.length > 1 ? [policyColumn] : []),
    {
      header: 'Verdict',
      cell: (rule) => <RuleStateBadge rule={rule} policy={policyOf(rule)} />,
    },
    { header: 'On', from: 'sm', cell: (rule) => <EnabledSwitch rule={rule} /> },
    { header: 'Actions', hideHeader: true, cell: (rule) => <RuleMenu rule={rule} /> },
  ];
  return (
    <Table
      label="Rules"
      columns={columns}
      rows={rules.toSorted((a, b) => a.priority - b.priority)}
      rowKey={({ id }) => id}
      onRowClick={({ id }) => router.push(links.rule(id))}
    />
  );
}
