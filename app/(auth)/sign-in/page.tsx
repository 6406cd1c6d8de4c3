import type { ReactNode } from 'react';
import { SignInScreen } from '@/components/auth/sign-in-screen';

export const metadata = { title: 'Sign in' };

export default function Page(): ReactNode {
  return <SignInScreen />;
}
