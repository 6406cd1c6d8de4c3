import type { ReactNode } from 'react';
import { AuditScreen } from '@/components/audit/audit-screen';

export const metadata = { title: 'Audit log' };

export default function Page(): ReactNode {
  return <AuditScreen />;
}
