import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { OverviewScreen } from '@/components/overview/overview-screen';

export const metadata: Metadata = { title: 'Overview' };

export default function Page(): ReactNode {
  return <OverviewScreen />;
}
