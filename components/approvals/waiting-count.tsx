'use client';

import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatCompact } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { approvalEndpoints } from '@/lib/contracts/approvals';

export function useApprovalCounts(): { waiting: number; never_run: number } | undefined {
  return useApi(approvalEndpoints.counts, {}, { refreshMs: 5000 }).data;
}

export function WaitingCount(): ReactNode {
  const waiting = useApprovalCounts()?.waiting;
  if (!waiting) return null;
  return (
    <Badge tone="warning">
      {formatCompact(waiting)}
      <span className="sr-only"> waiting</span>
    </Badge>
  );
}
