'use client';

import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { type Detail, DetailList } from '@/components/shared/detail-list';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { plural } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { mcpServerEndpoints, type McpServerView } from '@/lib/contracts/mcp-servers';
import { revealInvisible } from '@/lib/engine/values/invisible';
import { AUTH_LABELS } from './auth-fields';
import { HealthBadge } from './badges';
import { ClientSetup } from './client-setup';
import { OwnGrantCard } from './own-grant-card';
import { ServerActions } from './server-actions';
import { ALLOWANCES } from './server-dialog';
import { TenantCredentials } from './tenant-credentials';
import { ToolsCard } from './tools-card';

function detailsOf(server: McpServerView): Detail[][] {
  const { server_version: version, reviewed_version: reviewed, reviewed_by } = server;
  const allowed = ALLOWANCES.filter(({ field }) => server[field]).map(({ label }) => label.toLowerCase());
  const review = (
    <>
      <Time value={server.reviewed_at} fallback="Never" />
      {reviewed_by && ` by ${reviewed_by}`}
    </>
  );
  return [
    [
      { label: 'Health', value: <HealthBadge server={server} /> },
      { label: 'Owner', value: server.owner_team ?? 'None' },
      { label: 'Authentication', value: server.transport === 'http' && AUTH_LABELS[server.auth_type] },
      { label: 'Allowed', value: ['Tools', ...allowed].join(', ') },
    ],
    [
      {
        label: 'Version',
        value: version && reviewed && reviewed !== version ? `${version} (reviewed at ${reviewed})` : version,
      },
      { label: 'Protocol', value: server.protocol_version },
      { label: 'Last checked', value: <Time value={server.checked_at} fallback="Never" /> },
      { label: 'Last review', value: review },
    ],
  ];
}

function Server({ server }: { server: McpServerView }): ReactNode {
  const { name, url, health, health_detail, skipped } = server;
  return (
    <>
      <PageHeader
        back={{ href: '/firewall/mcp-servers', label: 'MCP servers' }}
        title={name}
        description={
          url ? (
            <span className="font-mono text-xs wrap-anywhere">{url}</span>
          ) : (
            "Runs on users' machines, through sluice mcp wrap."
          )
        }
        actions={<ServerActions server={server} />}
      />
      {health === 'unreachable' && (
        <Callout tone="danger" title="The server could not be read">
          {health_detail}
        </Callout>
      )}
      {skipped.length > 0 && (
        <Callout tone="warning" title={`${plural(skipped.length, 'listed tool')} cannot be used`}>
          {skipped.map((tool) => (
            <p key={tool.name}>
              <span className="font-mono text-xs">{revealInvisible(tool.name)}</span> {tool.reason}
            </p>
          ))}
        </Callout>
      )}
      <Card aria-label="Details">
        <div className="grid items-start gap-x-8 gap-y-1.5 md:grid-cols-2">
          {detailsOf(server).map((details, index) => (
            <DetailList key={index} details={details} />
          ))}
        </div>
      </Card>
      {server.auth_type === 'oauth_per_user' && <OwnGrantCard serverId={server.id} />}
      <ToolsCard server={server} />
      <div className="grid items-start gap-4 xl:grid-flow-col xl:auto-cols-fr">
        <ClientSetup server={server} />
        {server.transport === 'http' && <TenantCredentials server={server} />}
      </div>
    </>
  );
}

export function ServerScreen(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const server = useApi(mcpServerEndpoints.get, { params: { id } }, { refreshMs: 10_000 });
  return <QueryState query={server}>{(found) => <Server server={found} />}</QueryState>;
}
