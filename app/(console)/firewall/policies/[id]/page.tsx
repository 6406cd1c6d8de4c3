import type { ReactNode } from 'react';
import { PolicyScreen } from '@/components/policies/policy-screen';

export const metadata = { title: 'Policy' };

export default function Page(): ReactNode {
  return <PolicyScreen />;
}
