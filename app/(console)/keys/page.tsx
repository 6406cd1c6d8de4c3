import type { ReactNode } from 'react';
import { KeysScreen } from '@/components/keys/keys-screen';

export const metadata = { title: 'Keys' };

export default function Page(): ReactNode {
  return <KeysScreen />;
}
