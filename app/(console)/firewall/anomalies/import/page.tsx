import type { ReactNode } from 'react';
import { ImportScreen } from '@/components/imports/import-screen';

export const metadata = { title: 'Import past calls' };

export default function Page(): ReactNode {
  return <ImportScreen />;
}
