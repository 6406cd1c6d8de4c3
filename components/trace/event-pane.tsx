'use client';

import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { EventDetails, EventHeading } from '@/components/events/event-details';
import { QueryState } from '@/components/shared/query-state';
import { Button } from '@/components/ui/button';
import { useApi } from '@/lib/client/hooks';
import { useHotkey } from '@/lib/client/use-hotkey';
import { eventEndpoints } from '@/lib/contracts/events';

export function EventPane({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApi(eventEndpoints.get, { params: { id } }, { keepPrevious: true });
  useHotkey('Escape', onClose);
  return (
    <section
      aria-label="Event details"
      className="sticky top-4 flex max-h-[calc(100dvh-2rem)] w-104 shrink-0 flex-col rounded-lg border bg-surface"
    >
      <div className="flex min-h-11 items-center justify-between gap-2 border-b pr-2 pl-4">
        <h2>{query.data ? <EventHeading event={query.data} /> : 'Event'}</h2>
        <Button variant="ghost" size="sm" icon={X} aria-label="Close" onClick={onClose} />
      </div>
      <div className="overflow-y-auto p-4">
        <QueryState query={query}>{(event) => <EventDetails event={event} />}</QueryState>
      </div>
    </section>
  );
}
