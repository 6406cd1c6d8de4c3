import type { ReactNode } from 'react';
import { AnomaliesScreen } from '@/components/anomalies/anomalies-screen';

export const metadata = { title: 'Anomalies' };

export default function Page(): ReactNode {
  return <AnomaliesScreen />;
}
