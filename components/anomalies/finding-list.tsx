'use client';

import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Kbd } from '@/components/ui/kbd';
import { toast } from '@/components/ui/toast';
import { useApiMutation } from '@/lib/client/hooks';
import { useHotkey } from '@/lib/client/use-hotkey';
import { type Anomaly, anomalyEndpoints } from '@/lib/contracts/anomalies';
import { FindingRow } from './finding-row';

interface FindingListProps {
  feed: UseInfiniteQueryResult<{ items: Anomaly[] }>;
  onOpen: (id: string) => void;
  onClearFilters: (() => void) | false;
}

const empty = {
  icon: Radar,
  title: 'Nothing unusual',
  description: 'Spikes in calls or cost, retry loops, new paths between tools and new hosts show here within seconds.',
};

export function FindingList({ feed, onOpen, onClearFilters }: FindingListProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const acknowledge = useApiMutation(anomalyEndpoints.acknowledge, {
    onSuccess: ({ status }) =>
      status === 'acknowledged'
        ? toast.success('Finding acknowledged')
        : toast.info(`This finding is ${status}, so it was not acknowledged`),
  });

  function move(step: number): void {
    const rows = [...(list.current?.querySelectorAll('button') ?? [])];
    rows[rows.findIndex((row) => row === document.activeElement) + step]?.focus();
  }
  useHotkey('j', () => move(1));
  useHotkey('k', () => move(-1));
  useHotkey('a', () => {
    const id = document.activeElement?.getAttribute('data-finding');
    if (!id) return;
    acknowledge.mutate({ params: { id } });
    move(1);
  });

  return (
    <QueryState query={feed} empty={empty} onClearFilters={onClearFilters}>
      {({ items }) => (
        <>
          <ul ref={list} aria-label="Findings">
            {items.map((finding) => (
              <FindingRow key={finding.id} finding={finding} onOpen={() => onOpen(finding.id)} />
            ))}
          </ul>
          <LoadMore query={feed} />
          <p className="flex items-center gap-1 border-t px-4 py-2 text-xs text-fg-muted max-md:hidden">
            <Kbd>J</Kbd> <Kbd>K</Kbd> move <span className="w-2" /> <Kbd>Enter</Kbd> open <span className="w-2" />
            <Kbd>A</Kbd> acknowledge
          </p>
        </>
      )}
    </QueryState>
  );
}
