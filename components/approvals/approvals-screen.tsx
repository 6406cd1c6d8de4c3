'use client';

import { CheckCheck, ChevronLeft, Hand } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { Kbd } from '@/components/ui/kbd';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { useApi, useApiList } from '@/lib/client/hooks';
import { useHotkey } from '@/lib/client/use-hotkey';
import { type Approval, approvalEndpoints } from '@/lib/contracts/approvals';
import { ApprovalList, canTick } from './approval-list';
import { ApprovalPane } from './approval-pane';
import { BulkReject, BulkRejectDialog } from './bulk-reject';
import { ReviewerStrip } from './reviewer-strip';
import { useApprovalCounts } from './waiting-count';

const LIVE_MS = 2000;
const VIEWS = ['waiting', 'never_run', 'all'] as const;
const EMPTY = {
  waiting: { title: 'Nothing is waiting', description: 'A call that needs a person appears here at once.' },
  never_run: {
    title: 'Every approved call was run',
    description: 'One that its agent never came back for would be listed here.',
  },
  all: {
    title: 'No approvals yet',
    description: 'Rules, scopes, budgets and high-risk tools hold calls for approval.',
  },
};
const SHORTCUTS = { 'J K': 'Move', A: 'Approve', E: 'Edit', R: 'Reject', Q: 'Ask', X: 'Select' };

/** The open call keeps its place in the list after it has been decided, so the selection never moves by itself. */
function withSelected(items: Approval[], selected: Approval | undefined): Approval[] {
  if (!selected || items.some(({ id }) => id === selected.id)) return items;
  return [...items, selected].sort((a, b) => b.id.length - a.id.length || (a.id < b.id ? 1 : -1));
}

function Shortcuts(): ReactNode {
  return (
    <span className="flex flex-wrap justify-center gap-x-4 gap-y-2 pt-2">
      {Object.entries(SHORTCUTS).map(([keys, action]) => (
        <span key={keys} className="flex items-center gap-1">
          {keys.split(' ').map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}{' '}
          {action}
        </span>
      ))}
    </span>
  );
}

export function ApprovalsScreen(): ReactNode {
  const [view, setView] = useQueryState('view', parseAsStringLiteral(VIEWS).withDefault('waiting'));
  const [selectedId, select] = useQueryState('approval', { history: 'push' });
  const [everTicked, setTicked] = useState<string[]>([]);
  const [rejecting, setRejecting] = useState<string[]>();
  const counts = useApprovalCounts();
  const list = useApiList(
    approvalEndpoints.list,
    { query: { state: view === 'all' ? undefined : view, limit: 50 } },
    { refreshMs: LIVE_MS },
  );
  const detail = useApi(approvalEndpoints.get, selectedId ? { params: { id: selectedId } } : null, {
    refreshMs: LIVE_MS,
  });
  const approvals = list.data && withSelected(list.data.items, detail.data);
  const tickable = approvals?.filter(canTick).map(({ id }) => id) ?? [];
  const ticked = everTicked.filter((id) => tickable.includes(id));

  const tick = (id: string): void =>
    setTicked(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);
  function move(by: number): void {
    const next = approvals?.[Math.max(0, approvals.findIndex(({ id }) => id === selectedId) + by)];
    if (next) void select(next.id, { history: 'replace' });
  }
  useHotkey('j', () => move(1));
  useHotkey('k', () => move(-1));
  useHotkey('x', () => selectedId && tick(selectedId));

  const counted = (label: string, count = 0): string => (count > 0 ? `${label} (${count})` : label);
  const labels = {
    waiting: counted('Waiting', counts?.waiting),
    never_run: counted('Never run', counts?.never_run),
    all: 'All',
  };
  const views = (
    <SegmentedControl
      label="View"
      value={view}
      options={VIEWS.map((value) => ({ value, label: labels[value] }))}
      onValueChange={(next) => void Promise.all([setView(next), select(null)])}
    />
  );
  const isEmpty = approvals?.length === 0 && !selectedId;

  return (
    <>
      <div className={cn(selectedId && 'max-lg:sr-only')}>
        <PageHeader
          title="Approvals"
          description="Calls that wait for a person. Only the approved version runs, and only once."
          actions={views}
        />
      </div>
      <div className={cn('empty:hidden', selectedId && 'max-lg:hidden')}>
        <ReviewerStrip />
      </div>
      {selectedId && (
        <Button
          variant="ghost"
          icon={ChevronLeft}
          className="-ml-2 self-start lg:hidden"
          onClick={() => void select(null)}
        >
          {labels[view]}
        </Button>
      )}
      <div className={cn('grid items-start gap-4', !isEmpty && 'lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]')}>
        <Card
          flush
          className={cn(
            'lg:sticky lg:top-6 lg:max-h-[calc(100dvh-9rem)] lg:overflow-y-auto',
            selectedId && 'max-lg:hidden',
          )}
        >
          <QueryState query={{ ...list, data: approvals }} empty={{ icon: CheckCheck, ...EMPTY[view] }}>
            {(items) => (
              <>
                {tickable.length > 0 && (
                  <BulkReject
                    tickable={tickable}
                    ticked={ticked}
                    onTicked={setTicked}
                    onReject={() => setRejecting(ticked)}
                  />
                )}
                <ApprovalList
                  approvals={items}
                  selectedId={selectedId}
                  ticked={ticked}
                  onSelect={(id) => void select(id)}
                  onTick={tick}
                />
                <LoadMore query={list} />
              </>
            )}
          </QueryState>
        </Card>
        {!isEmpty && (
          <Card flush className={cn(!selectedId && 'max-lg:hidden')}>
            {selectedId ? (
              <QueryState query={detail}>{(approval) => <ApprovalPane approval={approval} />}</QueryState>
            ) : (
              <EmptyState icon={Hand} title="Choose a call to review" description={<Shortcuts />} />
            )}
          </Card>
        )}
      </div>
      {rejecting && <BulkRejectDialog ids={rejecting} onClose={() => setRejecting(undefined)} />}
    </>
  );
}
