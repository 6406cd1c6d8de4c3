import type { ReactNode } from 'react';
import { ApprovalsScreen } from '@/components/approvals/approvals-screen';

export const metadata = { title: 'Approvals' };

export default function Page(): ReactNode {
  return <ApprovalsScreen />;
}
