'use client';

import { Plus, Shield } from 'lucide-react';
import { useParams } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { RulesTable } from '@/components/rules/rules-table';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Tabs } from '@/components/ui/tabs';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { useWholeList } from '@/lib/client/use-whole-list';
import { policyEndpoints, type PolicySpec, type PolicyView } from '@/lib/contracts/policies';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { HistoryCard } from './history-card';
import { KeysCard } from './keys-card';
import { PolicyMenu } from './policy-menu';
import { PolicySettings } from './policy-settings';
import { PresetsCard } from './presets-card';

const tabParser = parseAsStringLiteral(['rules', 'presets', 'keys', 'history', 'settings']).withDefault('rules');

function reachOf({ is_default, inherit_default }: PolicyView): string {
  if (is_default) return 'The default policy. It applies to every key whose own policy does not opt out.';
  return inherit_default
    ? 'Applies to its keys, beside the default policy.'
    : 'Applies to its keys, in place of the default policy.';
}

function RulesTab({ policy }: { policy: PolicyView }): ReactNode {
  const rules = useWholeList(ruleEndpoints.list, { query: { policy_id: policy.id } });
  const onTrial = policy.shadow_mode || rules.data?.items.some(({ shadow_mode, enabled }) => shadow_mode && enabled);
  return (
    <div className="flex flex-col gap-4">
      <Card flush>
        <QueryState
          query={rules}
          empty={{ icon: Shield, title: 'No rules yet', description: 'Write one, or add presets.' }}
        >
          {({ items }) => <RulesTable rules={items} policies={[policy]} />}
        </QueryState>
      </Card>
      {onTrial && <BacktestPanel policyId={policy.id} enforceShadow autoRun />}
    </div>
  );
}

function Policy({ policy }: { policy: PolicyView }): ReactNode {
  const [tab, setTab] = useQueryState('tab', tabParser);
  const [edits, setEdits] = useState<Partial<PolicySpec>>({});
  useUnsavedGuard(Object.keys(edits).length > 0);
  return (
    <>
      <PageHeader
        title={policy.name}
        description={reachOf(policy)}
        back={{ href: '/firewall/policies', label: 'Policies' }}
        actions={
          <>
            {!policy.is_default && <PolicyMenu policy={policy} />}
            <PermissionButton permission="policies:write" href={links.draftRule({ policy_id: policy.id })} icon={Plus}>
              New rule
            </PermissionButton>
          </>
        }
      />
      {policy.shadow_mode && (
        <Callout tone="warning" title="In shadow mode">
          It records what it would have done and stops nothing. Enforce it under Settings.
        </Callout>
      )}
      <Tabs
        label="Policy"
        value={tab}
        onValueChange={(next) => void setTab(next)}
        tabs={[
          { value: 'rules', label: 'Rules', count: policy.rule_count, content: <RulesTab policy={policy} /> },
          { value: 'presets', label: 'Presets', content: <PresetsCard policy={policy} /> },
          { value: 'keys', label: 'Keys', count: policy.key_count, content: <KeysCard policy={policy} /> },
          { value: 'history', label: 'History', content: <HistoryCard policy={policy} /> },
          {
            value: 'settings',
            label: 'Settings',
            content: <PolicySettings policy={policy} edits={edits} setEdits={setEdits} />,
          },
        ]}
      />
    </>
  );
}

export function PolicyScreen(): ReactNode {
  const id = decodeURIComponent(useParams<{ id: string }>().id);
  return (
    <QueryState query={useApi(policyEndpoints.get, { params: { id } })}>
      {(policy) => <Policy key={id} policy={policy} />}
    </QueryState>
  );
}
