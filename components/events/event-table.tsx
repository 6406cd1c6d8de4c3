import { Sparkles } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { type Column, Table } from '@/components/ui/table';
import { links } from '@/lib/client/links';
import type { LogEvent } from '@/lib/contracts/event';
import { EventBadge } from './event-badge';
import { eventAside, eventCause, eventTitle } from './event-looks';

const columns: Column<LogEvent>[] = [
  {
    header: 'Time',
    from: 'sm',
    className: 'w-px text-fg-muted',
    cell: ({ at }) => <Time value={at} format="datetime" />,
  },
  {
    header: 'Verdict',
    className: 'w-px',
    cell: (event) => (
      <div className="w-max">
        <EventBadge event={event} />
      </div>
    ),
  },
  {
    header: 'Call',
    className: 'w-2/5 max-w-0 max-md:w-full',
    cell: (event) => (
      <>
        <p className="truncate font-mono text-xs">
          {event.type === 'model_call' && (
            <Sparkles role="img" aria-label="Model" className="mr-1.5 inline size-3 text-fg-muted" />
          )}
          {eventTitle(event)}
          <span className="ml-2 text-fg-muted">{eventAside(event)}</span>
        </p>
        <p className="truncate text-xs text-fg-muted md:hidden">
          <span className="mr-2 sm:hidden">
            <Time value={event.at} format="datetime" />
          </span>
          {eventCause(event)}
        </p>
      </>
    ),
  },
  {
    header: 'Why',
    from: 'md',
    className: 'w-1/4 max-w-0 truncate',
    cell: (event) => <span title={event.reason ?? event.summary}>{eventCause(event)}</span>,
  },
  {
    header: 'Key',
    from: 'xl',
    className: 'max-w-40 truncate text-fg-muted',
    cell: ({ key_name, key_id }) => key_name ?? key_id,
  },
  {
    header: 'Run',
    from: 'lg',
    className: 'max-w-44 truncate',
    cell: ({ id, run_id }) =>
      run_id && (
        <Link href={links.run(run_id, id)} prefetch={false} className="font-mono text-xs text-accent hover:underline">
          {run_id}
        </Link>
      ),
  },
];

interface EventTableProps {
  events: readonly LogEvent[];
  selectedId: string | null;
  onSelect: (id: string) => void;
}

export function EventTable({ events, selectedId, onSelect }: EventTableProps): ReactNode {
  return (
    <Table
      label="Events"
      columns={columns}
      rows={events}
      rowKey={({ id }) => id}
      selectedKey={selectedId}
      onRowClick={({ id }) => onSelect(id)}
    />
  );
}
