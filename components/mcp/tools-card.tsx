import { CheckCheck, TriangleAlert, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { PermissionButton } from '@/components/shared/permission-button';
import { ProposalBadge } from '@/components/shared/proposal-badge';
import { QueryState } from '@/components/shared/query-state';
import { RiskTierBadge } from '@/components/shared/risk-tier-badge';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { SearchInput } from '@/components/ui/input';
import { type Column, Table } from '@/components/ui/table';
import { humanize, plural } from '@/lib/client/format';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { LIMITS } from '@/lib/contracts/limits';
import { mcpServerEndpoints, type McpServerView, type McpToolView } from '@/lib/contracts/mcp-servers';
import { revealInvisible } from '@/lib/engine/values/invisible';
import { PinBadge } from './badges';
import { approvalOf, awaitsReview, ReviewDialog } from './review-dialog';

const ORDER = { changed: 0, new: 1, approved: 2, declined: 3 };

function Tier({ tool }: { tool: McpToolView }): ReactNode {
  if (!tool.raised_risk_tier && (tool.risk_tier || tool.status === 'approved'))
    return <RiskTierBadge tier={tool.risk_tier} />;
  return (
    <>
      <RiskTierBadge tier={tool.raised_risk_tier ?? tool.proposed_risk_tier} />{' '}
      <span className="text-xs text-fg-muted">proposed</span>{' '}
      <ProposalBadge catalog={tool.catalog} unsure={tool.unsure} />
    </>
  );
}

const columns: Column<McpToolView>[] = [
  {
    header: 'Tool',
    className: 'w-1/2 max-w-0',
    cell: ({ name, definition: { description } }) => (
      <>
        <p className="font-mono text-xs wrap-anywhere">{revealInvisible(name)}</p>
        <p className="truncate text-xs text-fg-muted">{typeof description === 'string' && description.slice(0, 200)}</p>
      </>
    ),
  },
  {
    header: 'Status',
    cell: (tool) => (
      <span className="flex flex-wrap gap-1">
        <PinBadge tool={tool} />
        {tool.approved_definitions.length > 1 && <Badge>{tool.approved_definitions.length} definitions</Badge>}
        {tool.missing && <Badge>No longer listed</Badge>}
        {[...new Set(tool.findings.map(({ kind }) => kind))].map((kind) => (
          <Badge key={kind} tone="warning" icon={TriangleAlert}>
            {humanize(kind)}
          </Badge>
        ))}
        {/* Approving many tools takes the tiers shown, so a phone has to show them too. */}
        <span className="flex basis-full flex-wrap items-center gap-1 md:hidden">
          <Tier tool={tool} />
        </span>
      </span>
    ),
  },
  {
    header: 'Risk tier',
    from: 'md',
    className: 'whitespace-nowrap',
    cell: (tool) => <Tier tool={tool} />,
  },
];

export function ToolsCard({ server }: { server: McpServerView }): ReactNode {
  const params = { id: server.id };
  const query = useApiList(
    mcpServerEndpoints.tools,
    { params, query: { limit: LIMITS.pageSize } },
    { refreshMs: 10_000 },
  );
  const approve = useApiMutation(mcpServerEndpoints.approve, { success: 'Tools approved' });
  const confirm = useConfirm();
  const [search, setSearch] = useState('');
  // A copy, so that a definition cannot change under the reviewer's eyes.
  const [open, setOpen] = useState<McpToolView>();
  const tools = (query.data?.items ?? [])
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => ORDER[a.status] - ORDER[b.status]);
  const waiting = tools.filter(awaitsReview);
  const plain = waiting.filter(({ status, findings }) => status === 'new' && findings.length === 0);

  async function approvePlain(): Promise<void> {
    const description =
      'They are pinned as they are now, with the tiers shown. Changed tools and those with a warning are reviewed one by one.';
    if (
      await confirm({ title: `Approve ${plural(plain.length, 'new tool')}?`, description, confirmLabel: 'Approve' })
    ) {
      approve.mutate({ params, body: approvalOf(plain) });
    }
  }

  const actions = (
    <>
      <SearchInput
        aria-label="Search tools"
        placeholder="Search tools"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      {plain.length > 1 && (
        <PermissionButton
          permission="mcp:write"
          icon={CheckCheck}
          loading={approve.isPending}
          onClick={() => void approvePlain()}
        >
          Approve {plain.length} new
        </PermissionButton>
      )}
      {waiting.length > 0 && (
        <PermissionButton permission="mcp:write" variant="primary" onClick={() => setOpen(waiting[0])}>
          Review {plural(waiting.length, 'tool')}
        </PermissionButton>
      )}
    </>
  );
  const hint =
    server.transport === 'http'
      ? 'Sync the server to read its tools.'
      : 'They appear when a client starts the server through sluice mcp wrap.';
  return (
    <Card flush title="Tools" actions={actions}>
      <QueryState
        query={{ ...query, data: query.data && tools }}
        empty={{ icon: Wrench, title: 'No tools yet', description: hint }}
        onClearFilters={search !== '' && (() => setSearch(''))}
      >
        {(rows) => (
          <Table label="Tools" columns={columns} rows={rows} rowKey={({ name }) => name} onRowClick={setOpen} />
        )}
      </QueryState>
      <LoadMore query={query} />
      {open && (
        <ReviewDialog
          key={open.name}
          serverId={server.id}
          isLocal={server.transport === 'stdio'}
          tool={open}
          onClose={() => setOpen(undefined)}
          onDecided={() => setOpen(awaitsReview(open) ? waiting.find(({ name }) => name !== open.name) : undefined)}
        />
      )}
    </Card>
  );
}
