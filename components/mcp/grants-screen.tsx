'use client';

import { Plug } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { useWholeList } from '@/lib/client/use-whole-list';
import { mcpGrantEndpoints } from '@/lib/contracts/mcp-grants';
import { GrantRow } from './grant-row';

const EMPTY = {
  icon: Plug,
  title: 'Nothing to connect',
  description: 'No MCP server of this workspace asks each person to sign in.',
};

export function GrantsScreen(): ReactNode {
  const [wanted] = useQueryState('server');
  const grants = useWholeList(mcpGrantEndpoints.list);
  const named = grants.data?.items.find(({ name }) => name === wanted);
  return (
    <>
      <PageHeader title="Connected accounts" description="At these MCP servers your agents act as you." />
      {named && (
        <Callout tone={named.status === 'connected' ? 'success' : 'warning'} className="max-w-3xl">
          {named.status === 'connected'
            ? `Your account at ${named.name} is connected. You can go back to your agent.`
            : `Your agent cannot use ${named.name} until you connect your account there.`}
        </Callout>
      )}
      <Card aria-label="Servers" className="max-w-3xl">
        <QueryState query={grants} empty={EMPTY}>
          {({ items }) => (
            <div className="-my-2.5 divide-y">
              {items.map((grant) => (
                <GrantRow key={grant.server_id} grant={grant} />
              ))}
            </div>
          )}
        </QueryState>
      </Card>
    </>
  );
}
