'use client';

import { Wrench } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { Money } from '@/components/shared/money';
import { QueryState } from '@/components/shared/query-state';
import { RiskTierBadge, riskTierOptions } from '@/components/shared/risk-tier-badge';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { SearchInput } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { type Column, Table } from '@/components/ui/table';
import { formatCount } from '@/lib/client/format';
import { useWholeList } from '@/lib/client/use-whole-list';
import { toolEndpoints, type ToolInsight, type ToolView, USAGE_DAYS } from '@/lib/contracts/tools';
import { needsOwner } from './tool-draft';

type Tool = ToolView & Partial<ToolInsight>;

const ROWS_AT_A_TIME = 200;
const filter = parseAsString.withDefault('');
const tierOptions = [
  { value: '', label: 'All tiers' },
  ...riskTierOptions,
  { value: 'unclassified', label: 'Unclassified' },
];
const none = <span className="text-fg-muted">—</span>;

function busiestFirst(a: Tool, b: Tool): number {
  return (b.usage?.calls ?? 0) - (a.usage?.calls ?? 0);
}

function coverage({ covering_rules: rules = [] }: Tool): ReactNode {
  const [named, ...more] = rules.filter(({ by_name }) => by_name);
  if (!named) return rules.length > 0 ? <span className="text-fg-muted">{rules.length} general</span> : none;
  return (
    <div className="flex gap-1" title={[named, ...more].map(({ label }) => label).join('\n')}>
      <span className="truncate">{named.label}</span>
      {rules.length > 1 && <span className="text-fg-muted">+{rules.length - 1}</span>}
    </div>
  );
}

const columns: Column<Tool>[] = [
  {
    header: 'Tool',
    cell: (tool) => (
      <>
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="font-mono text-xs wrap-anywhere">{tool.tool_id}</span>
          {tool.mcp_server_id && <Badge>MCP</Badge>}
          {!tool.enabled && <Badge tone="warning">Off</Badge>}
        </div>
        <p className="line-clamp-1 text-xs wrap-anywhere text-fg-muted">{tool.display_name}</p>
      </>
    ),
  },
  { header: 'Tier', cell: ({ risk_tier }) => <RiskTierBadge tier={risk_tier} /> },
  {
    header: 'Owner',
    from: 'md',
    className: 'max-w-36 truncate',
    cell: (tool) => tool.owner_team ?? (needsOwner(tool.risk_tier) ? <Badge tone="warning">No owner</Badge> : none),
  },
  {
    header: 'Data class',
    from: 'lg',
    className: 'max-w-36 truncate',
    cell: (tool) => tool.data_classification ?? none,
  },
  {
    header: `Calls, ${USAGE_DAYS} days`,
    from: 'sm',
    align: 'right',
    cell: ({ usage }) => (usage?.calls ? formatCount(usage.calls) : none),
  },
  { header: 'Cost', from: 'md', align: 'right', cell: ({ usage }) => <Money usd={usage?.cost_usd || undefined} /> },
  { header: 'Rules', from: 'xl', className: 'max-w-52 whitespace-nowrap', cell: coverage },
];

export function RegistryTab({
  selected,
  onOpen,
}: {
  selected: string | null;
  onOpen: (toolId: string) => void;
}): ReactNode {
  const [{ q, tier }, setFilters] = useQueryStates({ q: filter, tier: filter });
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const tools = useWholeList(toolEndpoints.list, { query: { include: 'insight' } });
  const shown = tools.data?.items.filter(
    (tool) =>
      (!tier || (tool.risk_tier ?? 'unclassified') === tier) &&
      [tool.tool_id, tool.display_name, tool.owner_team, tool.data_classification, tool.aliases]
        .join(' ')
        .toLowerCase()
        .includes(q.trim().toLowerCase()),
  );
  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap gap-2">
        <SearchInput
          aria-label="Search tools"
          placeholder="Name, owner or data class"
          value={q}
          onChange={({ target }) => void setFilters({ q: target.value })}
        />
        <Select
          aria-label="Tier"
          className="w-52"
          value={tier}
          options={tierOptions}
          onValueChange={(next) => void setFilters({ tier: next })}
        />
      </div>
      <Card flush>
        <QueryState
          query={{ ...tools, data: shown }}
          empty={{
            icon: Wrench,
            title: 'No tools are registered',
            description: 'Register one, import a tool list, or let an agent call and pick from Discovered.',
          }}
          onClearFilters={Boolean(q || tier) && (() => void setFilters(null))}
        >
          {(rows) => (
            <>
              <Table
                label="Tools"
                columns={columns}
                rows={rows.toSorted(busiestFirst).slice(0, limit)}
                rowKey={({ tool_id }) => tool_id}
                selectedKey={selected}
                onRowClick={({ tool_id }) => onOpen(tool_id)}
              />
              <LoadMore
                query={{
                  hasNextPage: rows.length > limit,
                  isFetchingNextPage: false,
                  fetchNextPage: () => setLimit(limit + ROWS_AT_A_TIME),
                }}
              />
            </>
          )}
        </QueryState>
      </Card>
    </div>
  );
}
