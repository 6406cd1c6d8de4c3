import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PeopleScreen } from '@/components/people/people-screen';

export const metadata: Metadata = { title: 'People' };

export default function Page(): ReactNode {
  return <PeopleScreen />;
}
