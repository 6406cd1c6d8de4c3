'use client';

import {
  Ban,
  Check,
  CheckCheck,
  Clock,
  Hand,
  type LucideIcon,
  MessageCircleQuestion,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import type { Tone } from '@/components/ui/tone';
import { useNow } from '@/lib/client/use-now';
import { formatDuration, MINUTE_MS } from '@/lib/client/format-time';
import type { Approval } from '@/lib/contracts/approvals';

const looks = {
  pending: { label: 'Waiting', tone: 'warning', icon: Hand },
  needs_clarification: { label: 'Asked the agent', tone: 'violet', icon: MessageCircleQuestion },
  approved: { label: 'Approved', tone: 'success', icon: Check },
  used: { label: 'Approved and let through', tone: 'success', icon: Check },
  ok: { label: 'Approved and run', tone: 'success', icon: CheckCheck },
  error: { label: 'Approved, but failed', tone: 'danger', icon: TriangleAlert },
  rejected: { label: 'Rejected', tone: 'danger', icon: Ban },
  expired: { label: 'Expired', tone: 'neutral', icon: Clock },
  never_run: { label: 'Approved, never run', tone: 'warning', icon: TriangleAlert },
  break_glass: { label: 'Bypassed', tone: 'warning', icon: TriangleAlert },
  not_held: { label: 'No longer needed', tone: 'neutral', icon: Check },
  ran_anyway: { label: 'Ran anyway', tone: 'danger', icon: TriangleAlert },
} satisfies Record<string, { label: string; tone: Tone; icon: LucideIcon }>;

export function isOpen({ state }: Approval): boolean {
  return state === 'pending' || state === 'needs_clarification';
}

export function StateBadge({
  approval,
}: {
  approval: Pick<Approval, 'state' | 'never_run' | 'overtaken_by' | 'outcome'>;
}): ReactNode {
  const { label, ...look } =
    looks[approval.never_run ? 'never_run' : (approval.overtaken_by ?? approval.outcome ?? approval.state)];
  return <Badge {...look}>{label}</Badge>;
}

export function Countdown({ approval }: { approval: Approval }): ReactNode {
  const leftMs = new Date(approval.expires_at).getTime() - useNow(1000);
  return (
    <span
      role="timer"
      className={cn(
        'inline-flex items-center gap-1 text-xs whitespace-nowrap tabular-nums',
        leftMs < MINUTE_MS ? 'text-danger' : 'text-fg-muted',
      )}
    >
      <Clock aria-hidden className="size-3" />
      {leftMs < 1000 ? 'Expiring' : `${formatDuration(Math.floor(leftMs / 1000) * 1000)} left`}
    </span>
  );
}
