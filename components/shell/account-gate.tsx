'use client';

import { useQuery } from '@tanstack/react-query';
import { Building, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { AccountContext } from '@/lib/client/account';
import { callApi } from '@/lib/client/api';
import { settleWorkspace } from '@/lib/client/current-workspace';
import { accountEndpoints } from '@/lib/contracts/account';
import { leaveConsole } from './account-menu';

const REFRESH_MS = 60_000;

function NoWorkspace(): ReactNode {
  return (
    <EmptyState
      icon={Building}
      title="You are not in a workspace"
      description="Ask an Admin for an invitation."
      action={<Button onClick={() => void leaveConsole()}>Sign out</Button>}
    />
  );
}

/** Holds its children back until the reader and their workspace are known. */
export function AccountGate({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery({
    queryKey: ['account'],
    refetchInterval: REFRESH_MS,
    async queryFn() {
      const account = await callApi(accountEndpoints.get);
      const workspace = settleWorkspace(account.workspaces);
      return workspace ? { ...account, workspace } : null;
    },
  });
  if (query.data) return <AccountContext value={query.data}>{children}</AccountContext>;
  const spinner = <LoaderCircle role="status" aria-label="Loading" className="size-5 animate-spin text-fg-muted" />;
  return (
    <main className="grid min-h-dvh place-items-center">
      <QueryState query={query} skeleton={spinner}>
        {() => <NoWorkspace />}
      </QueryState>
    </main>
  );
}
