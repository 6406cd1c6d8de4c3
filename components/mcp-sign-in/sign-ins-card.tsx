'use client';

import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { type Column, Table } from '@/components/ui/table';
import { useAccount } from '@/lib/client/account';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { type McpSignIn, mcpSignInEndpoints } from '@/lib/contracts/mcp-sign-in';

function SignOut({ signIn: { id, client_name } }: { signIn: McpSignIn }): ReactNode {
  const confirm = useConfirm();
  const end = useApiMutation(mcpSignInEndpoints.end, { success: 'Client signed out' });
  async function ask(): Promise<void> {
    const description = 'It is refused from its next call, until you allow it again.';
    if (await confirm({ title: `Sign out ${client_name}?`, description, confirmLabel: 'Sign out', destructive: true }))
      end.mutate({ params: { id } });
  }
  return (
    <Button size="sm" aria-label={`Sign out ${client_name}`} loading={end.isPending} onClick={() => void ask()}>
      Sign out
    </Button>
  );
}

const columns: Column<McpSignIn>[] = [
  {
    header: 'Client',
    cell: ({ client_name, redirect_host }) => (
      <div className="wrap-anywhere">
        <div className="font-medium">{client_name}</div>
        <div className="text-xs text-fg-muted">{redirect_host}</div>
      </div>
    ),
  },
  { header: 'Server', cell: ({ server }) => server ?? 'All' },
  { header: 'Signed in', from: 'sm', cell: ({ created_at }) => <Time value={created_at} /> },
  { header: 'Expiry', from: 'md', cell: ({ expires_at }) => <Time value={expires_at} fallback="Never" /> },
  { header: 'Actions', hideHeader: true, align: 'right', cell: (signIn) => <SignOut signIn={signIn} /> },
];

export function SignInsCard(): ReactNode {
  const { workspace } = useAccount();
  const signIns = useApiList(mcpSignInEndpoints.list);
  const empty = {
    icon: Plug,
    title: 'No client is signed in',
    description: `Give one the address ${location.origin}/api/v1/firewall/mcp`,
  };
  return (
    <Card flush title="MCP clients" description={`They use the tools of ${workspace.name} as you.`}>
      <QueryState query={signIns} empty={empty}>
        {({ items }) => (
          <>
            <Table label="MCP clients" columns={columns} rows={items} rowKey={({ id }) => id} />
            <LoadMore query={signIns} />
          </>
        )}
      </QueryState>
    </Card>
  );
}
