import type { ReactNode } from 'react';
import { MyAgentsScreen } from '@/components/my-agents/my-agents-screen';

export const metadata = { title: 'My agents' };

export default function Page(): ReactNode {
  return <MyAgentsScreen />;
}
