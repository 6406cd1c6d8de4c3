'use client';

import { type ReactNode, useState } from 'react';
import { ProviderSheet } from '@/components/providers/provider-sheet';
import { PermissionButton } from '@/components/shared/permission-button';
import { Callout } from '@/components/ui/callout';
import { useCan } from '@/lib/client/account';
import { useApi } from '@/lib/client/hooks';
import { LIMITS } from '@/lib/contracts/limits';
import { mcpServerEndpoints } from '@/lib/contracts/mcp-servers';
import { PROVIDER_KINDS, providerEndpoints } from '@/lib/contracts/providers';
import type { WayId } from './snippets';
import { WAYS } from './ways';

/** What the workspace must have before a call can pass this way, if it lacks it. */
export function useLacking(way: WayId): string | undefined {
  const { protocol } = WAYS[way];
  const enabled = useCan()('providers:read') && protocol !== undefined;
  const providers = useApi(providerEndpoints.list, { query: { limit: LIMITS.pageSize } }, { enabled }).data?.items;
  const servers = useApi(mcpServerEndpoints.list, { query: { limit: 1 } }, { enabled: way === 'mcp' }).data?.items;
  if (way === 'mcp') return servers?.length === 0 ? 'MCP server' : undefined;
  const isServed = !protocol || providers?.some((provider) => provider.protocol === protocol) !== false;
  return isServed ? undefined : `${PROVIDER_KINDS[protocol].name} provider`;
}

export function Prerequisite({ way }: { way: WayId }): ReactNode {
  const [adding, setAdding] = useState(false);
  const lacking = useLacking(way);
  const { protocol } = WAYS[way];
  const add = protocol ? (
    <PermissionButton permission="providers:write" size="sm" onClick={() => setAdding(true)}>
      Add a provider
    </PermissionButton>
  ) : (
    <PermissionButton permission="mcp:write" size="sm" href="/firewall/mcp-servers">
      Add a server
    </PermissionButton>
  );
  return (
    <>
      {lacking && (
        <Callout tone="warning" action={add}>
          Sluice has no {lacking} to pass calls on to yet.
        </Callout>
      )}
      {adding && protocol && <ProviderSheet protocol={protocol} onClose={() => setAdding(false)} />}
    </>
  );
}
