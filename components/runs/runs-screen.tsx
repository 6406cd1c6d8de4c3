'use client';

import { Route } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useKeyOptions } from '@/components/events/use-key-options';
import { FilterBar } from '@/components/shared/filter-bar';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SearchInput } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { useApiList } from '@/lib/client/hooks';
import { useTimeRange } from '@/lib/client/time-range';
import { useFilters } from '@/lib/client/use-filters';
import { RUN_OUTCOMES, runEndpoints } from '@/lib/contracts/runs';
import { RunTable } from './run-table';

const outcomes = [
  { value: 'all', label: 'All' },
  { value: 'denied', label: 'Denied' },
  { value: 'held', label: 'Held' },
  { value: 'chains', label: 'Chains' },
] as const;

export function RunsScreen(): ReactNode {
  const fields = [
    { name: 'key_id', label: 'Key', options: useKeyOptions() },
    { name: 'agent_id', label: 'Agent' },
    { name: 'user_id', label: 'User' },
    { name: 'tenant_id', label: 'Tenant' },
  ] as const;
  const filters = useFilters(fields.map(({ name }) => name));
  const time = useTimeRange('all');
  const [search, setSearch] = useQueryState('search', { defaultValue: '' });
  const [has, setHas] = useQueryState('has', parseAsStringLiteral(RUN_OUTCOMES));
  const query = { ...filters.values, ...time.bounds, search: search.trim(), has: has ?? undefined };
  const runs = useApiList(runEndpoints.list, { query }, { keepPrevious: true });

  function clearAll(): void {
    filters.clear();
    time.setRange(null);
    void setSearch(null);
    void setHas(null);
  }

  return (
    <>
      <PageHeader
        title="Runs"
        description="What each agent did for one task, from its first call to its last."
        actions={<TimeRangePicker state={time} />}
      />
      <div className="flex flex-wrap items-center gap-2">
        <SearchInput
          aria-label="Search runs"
          placeholder="Run id starts with…"
          value={search}
          onChange={(event) => void setSearch(event.target.value)}
        />
        <SegmentedControl
          label="Outcome"
          options={outcomes}
          value={has ?? 'all'}
          onValueChange={(value) => void setHas(value === 'all' ? null : value)}
        />
        <FilterBar fields={fields} filters={filters} />
      </div>
      <Card flush>
        <QueryState
          query={runs}
          onClearFilters={Object.values(query).some(Boolean) && clearAll}
          empty={{
            icon: Route,
            title: 'No runs yet',
            description: 'Calls that share a run_id are gathered into one trace.',
            action: <ButtonLink href="/firewall/connect">Connect an agent</ButtonLink>,
          }}
        >
          {({ items }) => (
            <>
              <RunTable runs={items} />
              <LoadMore query={runs} />
            </>
          )}
        </QueryState>
      </Card>
    </>
  );
}
