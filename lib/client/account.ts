import { createContext, use } from 'react';
import type { Account } from '@/lib/contracts/account';
import { can, type Permission } from '@/lib/contracts/roles';

export type OpenAccount = Account & { workspace: Account['workspaces'][number] };

export const AccountContext = createContext<OpenAccount | null>(null);

/** Who is signed in, and the workspace on screen. The console's pages render only once both are known. */
export function useAccount(): OpenAccount {
  const account = use(AccountContext);
  if (!account) throw new Error('useAccount needs the console layout above it.');
  return account;
}

export function useCan(): (permission: Permission) => boolean {
  const { workspace } = useAccount();
  return (permission) => can(workspace, permission);
}
