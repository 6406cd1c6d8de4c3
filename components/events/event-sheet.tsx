'use client';

import { ChevronDown, ChevronUp, Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { Button, ButtonLink } from '@/components/ui/button';
import { Sheet } from '@/components/ui/sheet';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { eventEndpoints } from '@/lib/contracts/events';
import { EventDetails, EventHeading } from './event-details';

interface EventSheetProps {
  id: string;
  /** The ids on screen, in order, to step through. */
  neighbours?: readonly string[];
  inTrace?: boolean;
  onOpen: (id: string | null) => void;
}

export function EventSheet({ id, neighbours = [], inTrace, onOpen }: EventSheetProps): ReactNode {
  const query = useApi(eventEndpoints.get, { params: { id } }, { keepPrevious: true });
  const event = query.data;
  const index = neighbours.indexOf(id);
  const [previous, next] = index < 0 ? [] : [neighbours[index - 1], neighbours[index + 1]];
  return (
    <Sheet
      open
      title={event ? <EventHeading event={event} /> : 'Event'}
      onOpenChange={() => onOpen(null)}
      footer={
        <>
          <Button
            icon={ChevronUp}
            aria-label="Previous event"
            aria-disabled={!previous}
            onClick={() => previous && onOpen(previous)}
          />
          <Button
            icon={ChevronDown}
            aria-label="Next event"
            aria-disabled={!next}
            onClick={() => next && onOpen(next)}
            className="mr-auto"
          />
          {event?.run_id && !inTrace && (
            <ButtonLink variant="primary" icon={Route} href={links.run(event.run_id, id)}>
              Open the trace
            </ButtonLink>
          )}
        </>
      }
    >
      <div tabIndex={0} role="group" aria-label="Event details" className="outline-none">
        <QueryState query={query}>{(loaded) => <EventDetails event={loaded} />}</QueryState>
      </div>
    </Sheet>
  );
}
