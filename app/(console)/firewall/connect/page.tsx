import type { ReactNode } from 'react';
import { ConnectScreen } from '@/components/connect/connect-screen';

export const metadata = { title: 'Connect' };

export default function Page(): ReactNode {
  return <ConnectScreen />;
}
