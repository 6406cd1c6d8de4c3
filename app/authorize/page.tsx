import type { ReactNode } from 'react';
import { ConsentScreen } from '@/components/mcp-sign-in/consent-screen';
import { AccountGate } from '@/components/shell/account-gate';
import AuthLayout from '../(auth)/layout';

export const metadata = { title: 'Sign in an MCP client' };

export default function Page(): ReactNode {
  return (
    <AccountGate>
      <AuthLayout>
        <ConsentScreen />
      </AuthLayout>
    </AccountGate>
  );
}
