'use client';

import type { ReactNode } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Sheet } from '@/components/ui/sheet';
import { useApiList } from '@/lib/client/hooks';
import { type Import, importEndpoints } from '@/lib/contracts/imports';
import { CallsTable } from './calls-table';

export function ImportedCalls({ of, onClose }: { of: Import; onClose: () => void }): ReactNode {
  const calls = useApiList(importEndpoints.calls, { params: { id: of.id } });
  return (
    <Sheet
      open
      size="lg"
      onOpenChange={onClose}
      title={of.name ?? 'Imported calls'}
      description="The calls as they were understood, oldest first."
    >
      <QueryState query={calls}>
        {({ items }) => (
          <div>
            <CallsTable label="Imported calls" calls={items} />
            <LoadMore query={calls} />
          </div>
        )}
      </QueryState>
    </Sheet>
  );
}
