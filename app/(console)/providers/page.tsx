import type { ReactNode } from 'react';
import { ProvidersScreen } from '@/components/providers/providers-screen';

export const metadata = { title: 'Providers' };

export default function Page(): ReactNode {
  return <ProvidersScreen />;
}
