'use client';

import { useQuery } from '@tanstack/react-query';
import { Building, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { SsoRequired } from '@/components/auth/sso-required';
import { EmptyState } from '@/components/shared/empty-state';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { AccountContext, type OpenAccount } from '@/lib/client/account';
import { callApi } from '@/lib/client/api';
import { openWorkspace, settleWorkspace } from '@/lib/client/current-workspace';
import { type Account, accountEndpoints } from '@/lib/contracts/account';
import { leaveConsole } from './account-menu';

const REFRESH_MS = 60_000;
const OFFERED = 5;

function WaysOut({ workspaces }: Pick<Account, 'workspaces'>): ReactNode {
  return (
    <>
      {workspaces
        .filter(({ needs_sso }) => !needs_sso)
        .slice(0, OFFERED)
        .map(({ id, name }) => (
          <Button key={id} className="max-w-64" onClick={() => openWorkspace(id)}>
            <span className="truncate">Open {name}</span>
          </Button>
        ))}
      <Button variant="ghost" onClick={() => void leaveConsole()}>
        Sign out
      </Button>
    </>
  );
}

/** Says nothing of the workspace that was asked for, not even whether it exists. */
function NotAMember({ account: { user, workspaces } }: { account: Account }): ReactNode {
  return (
    <EmptyState
      icon={Building}
      title={workspaces.length > 0 ? 'You are not in this workspace' : 'You are not in a workspace'}
      description={`You are signed in as ${user.email}. Ask one of the workspace’s Admins for an invitation.`}
      action={<WaysOut workspaces={workspaces} />}
    />
  );
}

/** Holds its children back until the reader and their workspace are known. */
export function AccountGate({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery({
    queryKey: ['account'],
    refetchInterval: REFRESH_MS,
    async queryFn(): Promise<OpenAccount | Account> {
      const account = await callApi(accountEndpoints.get);
      const workspace = settleWorkspace(account.workspaces);
      return workspace ? { ...account, workspace } : account;
    },
  });
  const open = query.data && 'workspace' in query.data ? query.data : undefined;
  if (open && !open.workspace.needs_sso) return <AccountContext value={open}>{children}</AccountContext>;
  const spinner = <LoaderCircle role="status" aria-label="Loading" className="size-5 animate-spin text-fg-muted" />;
  return (
    <main className="grid min-h-dvh place-items-center">
      <QueryState query={query} skeleton={spinner}>
        {(account) =>
          open ? (
            <SsoRequired account={open}>
              <WaysOut workspaces={account.workspaces} />
            </SsoRequired>
          ) : (
            <NotAMember account={account} />
          )
        }
      </QueryState>
    </main>
  );
}
