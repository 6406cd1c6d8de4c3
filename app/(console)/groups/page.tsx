import type { ReactNode } from 'react';
import { GroupsScreen } from '@/components/groups/groups-screen';

export const metadata = { title: 'Groups' };

export default function Page(): ReactNode {
  return <GroupsScreen />;
}
