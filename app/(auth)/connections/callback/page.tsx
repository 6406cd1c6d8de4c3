import type { ReactNode } from 'react';
import { GrantCallbackScreen } from '@/components/mcp/grant-callback-screen';

export const metadata = { title: 'Connect an account' };

export default function Page(): ReactNode {
  return <GrantCallbackScreen />;
}
