'use client';

import { type ReactNode, useEffect, useRef } from 'react';
import { FrozenBadge } from '@/components/emergency/frozen-call';
import { Time } from '@/components/shared/time';
import { Checkbox } from '@/components/ui/checkbox';
import type { Approval } from '@/lib/contracts/approvals';
import { Countdown, isOpen, StateBadge } from './approval-state';
import { ReviewBadge } from './review-note';

interface ApprovalListProps {
  approvals: readonly Approval[];
  selectedId: string | null;
  ticked: readonly string[];
  onSelect: (id: string) => void;
  onTick: (id: string) => void;
}

export function canTick(approval: Approval): boolean {
  return isOpen(approval) && approval.cannot_decide === null;
}

export function ApprovalList({ approvals, selectedId, ticked, onSelect, onTick }: ApprovalListProps): ReactNode {
  const selectedRow = useRef<HTMLLIElement>(null);
  useEffect(() => void selectedRow.current?.scrollIntoView({ block: 'nearest' }), [selectedId]);
  return (
    <ul aria-label="Approvals" className="divide-y">
      {approvals.map((approval) => {
        const { id, summary, requested_by_user, key_name, state } = approval;
        const isSelected = id === selectedId;
        return (
          <li
            key={id}
            ref={isSelected ? selectedRow : undefined}
            className={`flex ${isSelected ? 'bg-accent-soft' : 'hover:bg-muted/60'}`}
          >
            <div className="w-10 shrink-0 pt-3 pl-4">
              {canTick(approval) && (
                <Checkbox
                  aria-label={`Select: ${summary}`}
                  checked={ticked.includes(id)}
                  onCheckedChange={() => onTick(id)}
                />
              )}
            </div>
            <button
              type="button"
              aria-current={isSelected || undefined}
              className="flex min-w-0 flex-1 flex-col gap-1 py-2.5 pr-4 text-left -outline-offset-2"
              onClick={() => onSelect(id)}
            >
              <span className="line-clamp-2 font-medium wrap-anywhere">{summary}</span>
              <span className="flex w-full items-center gap-2 text-xs text-fg-muted">
                {state !== 'pending' && <StateBadge approval={approval} />}
                {approval.frozen && <FrozenBadge />}
                <ReviewBadge review={approval.review} />
                <span className="min-w-0 flex-1 truncate">
                  {[key_name, requested_by_user].filter(Boolean).join(' · ')}
                </span>
                {isOpen(approval) ? <Countdown approval={approval} /> : <Time value={approval.created_at} />}
              </span>
            </button>
          </li>
        );
      })}
    </ul>
  );
}
