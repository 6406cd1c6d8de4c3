import type { ReactNode } from 'react';
import { SavedRuleScreen } from '@/components/rules/rule-screens';

export const metadata = { title: 'Rule' };

export default function Page(): ReactNode {
  return <SavedRuleScreen />;
}
