import type { ReactNode } from 'react';
import { GrantsScreen } from '@/components/mcp/grants-screen';

export const metadata = { title: 'Connected accounts' };

export default function Page(): ReactNode {
  return <GrantsScreen />;
}
