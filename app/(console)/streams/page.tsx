import type { ReactNode } from 'react';
import { StreamsScreen } from '@/components/streams/streams-screen';

export const metadata = { title: 'Streams' };

export default function Page(): ReactNode {
  return <StreamsScreen />;
}
