import type { ReactNode } from 'react';
import { ResetPasswordScreen } from '@/components/auth/reset-password-screen';

export const metadata = { title: 'Reset password' };

export default function Page(): ReactNode {
  return <ResetPasswordScreen />;
}
