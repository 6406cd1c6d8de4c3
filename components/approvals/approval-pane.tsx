'use client';

import type { ReactNode } from 'react';
import { FrozenCallWarning } from '@/components/emergency/frozen-call';
import { MatchList } from '@/components/events/match-list';
import { DetailSection } from '@/components/shared/detail-list';
import { DiffView } from '@/components/shared/diff-view';
import { RiskTierBadge } from '@/components/shared/risk-tier-badge';
import type { ApprovalDetail } from '@/lib/contracts/approvals';
import { ApprovalActions } from './approval-actions';
import { Particulars, PrecedingCalls, Thread } from './approval-context';
import { Outcome } from './approval-outcome';
import { Countdown, isOpen, StateBadge } from './approval-state';
import { ArgumentList } from './argument-list';
import { Passages, UserMessages } from './kept-context';
import { ReviewNote } from './review-note';

export function ApprovalPane({ approval }: { approval: ApprovalDetail }): ReactNode {
  const { summary, tool_id, risk_tier, redacted_arguments, edited_arguments, matches } = approval;
  return (
    <article aria-label="Held call">
      <div className="flex flex-col gap-5 p-4">
        <header className="flex flex-col gap-2">
          <div className="flex flex-wrap items-center gap-2">
            <StateBadge approval={approval} />
            <RiskTierBadge tier={risk_tier} />
            <span className="min-w-0 grow font-mono text-xs wrap-anywhere text-fg-muted">{tool_id}</span>
            {(isOpen(approval) || approval.state === 'approved') && <Countdown approval={approval} />}
          </div>
          <h2 className="text-base font-semibold wrap-anywhere">{summary}</h2>
        </header>
        <FrozenCallWarning approval={approval} />
        <Outcome approval={approval} />
        <ReviewNote approval={approval} />
        <UserMessages approval={approval} />
        <DetailSection title="Why it was held">
          <MatchList matches={matches} chains={[]} />
        </DetailSection>
        <Passages approval={approval} />
        {edited_arguments && (
          <DetailSection title="The approver's edit">
            <DiffView before={redacted_arguments} after={edited_arguments} label="The approver's edit" />
          </DetailSection>
        )}
        <DetailSection title="Arguments">
          <ArgumentList values={edited_arguments ?? redacted_arguments} />
        </DetailSection>
        <Thread approval={approval} />
        <PrecedingCalls approval={approval} />
        <Particulars approval={approval} />
      </div>
      <ApprovalActions key={approval.id} approval={approval} />
    </article>
  );
}
