import type { ReactNode } from 'react';
import { ToolsScreen } from '@/components/tools/tools-screen';

export const metadata = { title: 'Tools' };

export default function Page(): ReactNode {
  return <ToolsScreen />;
}
