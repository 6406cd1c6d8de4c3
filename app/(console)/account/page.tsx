import type { ReactNode } from 'react';
import { AccountScreen } from '@/components/account/account-screen';

export const metadata = { title: 'Account' };

export default function Page(): ReactNode {
  return <AccountScreen />;
}
