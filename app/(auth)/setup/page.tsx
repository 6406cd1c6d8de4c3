import type { ReactNode } from 'react';
import { SetupScreen } from '@/components/auth/setup-screen';

export const metadata = { title: 'Set up' };

export default function Page(): ReactNode {
  return <SetupScreen />;
}
