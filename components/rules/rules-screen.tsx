'use client';

import { Plus, Shield } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { verdictOptions } from '@/components/shared/verdict-badge';
import { Card } from '@/components/ui/card';
import { SearchInput } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useWholeList } from '@/lib/client/use-whole-list';
import { policyEndpoints } from '@/lib/contracts/policies';
import { ruleEndpoints } from '@/lib/contracts/rules';
import { RulesTable } from './rules-table';

const filter = parseAsString.withDefault('');

export function RulesScreen(): ReactNode {
  const [{ q, policy, verdict }, setFilters] = useQueryStates({ q: filter, policy: filter, verdict: filter });
  const rules = useWholeList(ruleEndpoints.list);
  const policies = useWholeList(policyEndpoints.list).data?.items ?? [];
  const shown = rules.data?.items.filter(
    (rule) =>
      (!policy || rule.policy_id === policy) &&
      (!verdict || rule.verdict === verdict) &&
      `${rule.label} ${rule.summary} ${rule.notes ?? ''}`.toLowerCase().includes(q.trim().toLowerCase()),
  );
  return (
    <>
      <PageHeader
        title="Rules"
        description="Every rule that matches a call has its say, and the strictest verdict wins."
        actions={
          <PermissionButton permission="policies:write" href="/firewall/rules/new" variant="primary" icon={Plus}>
            New rule
          </PermissionButton>
        }
      />
      <div className="flex flex-wrap gap-2">
        <SearchInput
          aria-label="Search rules"
          placeholder="Search rules"
          value={q}
          onChange={({ target }) => void setFilters({ q: target.value })}
        />
        <Select
          aria-label="Policy"
          className="w-44"
          value={policy}
          options={[
            { value: '', label: 'All policies' },
            ...policies.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          onValueChange={(id) => void setFilters({ policy: id })}
        />
        <Select
          aria-label="Verdict"
          className="w-36"
          value={verdict}
          options={[{ value: '', label: 'All verdicts' }, ...verdictOptions]}
          onValueChange={(next) => void setFilters({ verdict: next })}
        />
      </div>
      <Card flush>
        <QueryState
          query={{ ...rules, data: shown }}
          empty={{
            icon: Shield,
            title: 'No rules yet',
            description: "Write one, or add presets from a policy's page.",
          }}
          onClearFilters={Boolean(q || policy || verdict) && (() => void setFilters(null))}
        >
          {(items) => <RulesTable rules={items} policies={policies} />}
        </QueryState>
      </Card>
    </>
  );
}
