import type { ReactNode } from 'react';
import { SecretDialog } from '@/components/shared/secret-dialog';
import { AccountGate } from '@/components/shell/account-gate';
import { Shell } from '@/components/shell/shell';

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <AccountGate>
      <Shell>{children}</Shell>
      <SecretDialog />
    </AccountGate>
  );
}
