import type { ReactNode } from 'react';
import { BudgetsScreen } from '@/components/budgets/budgets-screen';

export const metadata = { title: 'Budgets' };

export default function Page(): ReactNode {
  return <BudgetsScreen />;
}
