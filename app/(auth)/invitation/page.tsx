import type { ReactNode } from 'react';
import { InvitationScreen } from '@/components/auth/invitation-screen';

export const metadata = { title: 'Invitation' };

export default function Page(): ReactNode {
  return <InvitationScreen />;
}
