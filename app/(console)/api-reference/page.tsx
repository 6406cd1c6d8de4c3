import type { ReactNode } from 'react';
import { ApiReferenceScreen } from '@/components/api-reference/api-reference-screen';

export const metadata = { title: 'API reference' };

export default function Page(): ReactNode {
  return <ApiReferenceScreen />;
}
