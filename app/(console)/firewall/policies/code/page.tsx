import type { ReactNode } from 'react';
import { PolicyCodeScreen } from '@/components/policy-code/policy-code-screen';

export const metadata = { title: 'Policy as code' };

export default function Page(): ReactNode {
  return <PolicyCodeScreen />;
}
