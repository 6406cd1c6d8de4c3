import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { TraceScreen } from '@/components/trace/trace-screen';

export const metadata: Metadata = { title: 'Trace' };

export default function Page(): ReactNode {
  return <TraceScreen />;
}
