import type { ReactNode } from 'react';
import { PoliciesScreen } from '@/components/policies/policies-screen';

export const metadata = { title: 'Policies' };

export default function Page(): ReactNode {
  return <PoliciesScreen />;
}
