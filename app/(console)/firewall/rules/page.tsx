import type { ReactNode } from 'react';
import { RulesScreen } from '@/components/rules/rules-screen';

export const metadata = { title: 'Rules' };

export default function Page(): ReactNode {
  return <RulesScreen />;
}
