import type { ReactNode } from 'react';
import { ServersScreen } from '@/components/mcp/servers-screen';

export const metadata = { title: 'MCP servers' };

export default function Page(): ReactNode {
  return <ServersScreen />;
}
