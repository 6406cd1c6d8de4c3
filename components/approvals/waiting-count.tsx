'use client';

import { Hand } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatCompact } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { approvalEndpoints } from '@/lib/contracts/approvals';

export function useApprovalCounts(): { waiting: number; never_run: number } | undefined {
  return useApi(approvalEndpoints.counts, {}, { refreshMs: 5000 }).data;
}

/** For a phone's header, since its navigation is out of sight. */
export function WaitingLink(): ReactNode {
  const waiting = useApprovalCounts()?.waiting;
  if (!waiting) return null;
  return (
    <Link href="/firewall/approvals" className="flex h-10 items-center px-1.5">
      <Badge tone="warning" icon={Hand}>
        {formatCompact(waiting)} waiting
      </Badge>
    </Link>
  );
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
