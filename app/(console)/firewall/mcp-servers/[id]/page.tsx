import type { ReactNode } from 'react';
import { ServerScreen } from '@/components/mcp/server-screen';

export const metadata = { title: 'MCP server' };

export default function Page(): ReactNode {
  return <ServerScreen />;
}
