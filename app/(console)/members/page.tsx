import type { ReactNode } from 'react';
import { MembersScreen } from '@/components/members/members-screen';

export const metadata = { title: 'Members' };

export default function Page(): ReactNode {
  return <MembersScreen />;
}
