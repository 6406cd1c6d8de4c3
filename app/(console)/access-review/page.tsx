import type { ReactNode } from 'react';
import { AccessReviewScreen } from '@/components/access-review/access-review-screen';

export const metadata = { title: 'Access review' };

export default function Page(): ReactNode {
  return <AccessReviewScreen />;
}
