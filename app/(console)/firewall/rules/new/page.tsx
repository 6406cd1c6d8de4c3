import type { ReactNode } from 'react';
import { NewRuleScreen } from '@/components/rules/rule-screens';

export const metadata = { title: 'New rule' };

export default function Page(): ReactNode {
  return <NewRuleScreen />;
}
