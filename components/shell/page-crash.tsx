'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { Button } from '@/components/ui/button';

export function PageCrash({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return (
    <div role="alert" className="grid min-h-[70dvh] place-items-center">
      <EmptyState
        icon={TriangleAlert}
        title="This page could not be shown"
        description={error.message}
        action={<Button onClick={reset}>Try again</Button>}
      />
    </div>
  );
}
