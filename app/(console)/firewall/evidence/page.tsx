import type { ReactNode } from 'react';
import { EvidenceScreen } from '@/components/evidence/evidence-screen';

export const metadata = { title: 'Evidence' };

export default function Page(): ReactNode {
  return <EvidenceScreen />;
}
