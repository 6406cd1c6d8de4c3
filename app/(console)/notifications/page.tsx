import type { ReactNode } from 'react';
import { NotificationsScreen } from '@/components/notifications/notifications-screen';

export const metadata = { title: 'Notifications' };

export default function Page(): ReactNode {
  return <NotificationsScreen />;
}
