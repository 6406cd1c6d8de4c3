import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { EventsScreen } from '@/components/events/events-screen';

export const metadata: Metadata = { title: 'Events' };

export default function Page(): ReactNode {
  return <EventsScreen />;
}
