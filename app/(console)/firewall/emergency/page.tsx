import type { ReactNode } from 'react';
import { EmergencyScreen } from '@/components/emergency/emergency-screen';

export const metadata = { title: 'Emergency' };

export default function Page(): ReactNode {
  return <EmergencyScreen />;
}
