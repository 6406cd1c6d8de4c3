'use client';

import { Plus, RadioTower } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Card } from '@/components/ui/card';
import { useApi } from '@/lib/client/hooks';
import { streamEndpoints, type StreamView } from '@/lib/contracts/streams';
import { EVENTS, FORMATS, TYPES } from './labels';
import { StreamActions } from './stream-actions';
import { StreamBadge, StreamHealth } from './stream-health';
import { StreamSheet } from './stream-sheet';

const EMPTY = {
  icon: RadioTower,
  title: 'No streams yet',
  description: 'Push the log to Splunk, an OpenTelemetry collector or any HTTP endpoint.',
};

export function StreamsScreen(): ReactNode {
  const streams = useApi(streamEndpoints.list, {}, { refreshMs: 3000 });
  const [editing, setEditing] = useState<{ stream?: StreamView }>();

  const row = (stream: StreamView): ReactNode => (
    <li key={stream.id} aria-label={stream.name} className="flex flex-col gap-3 p-4">
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <div className="flex flex-wrap items-center gap-2">
            <h2 className="font-medium wrap-anywhere">{stream.name}</h2>
            <StreamBadge stream={stream} />
          </div>
          <p className="text-xs text-fg-muted">
            {TYPES[stream.type].label} · {EVENTS[stream.events]} · {FORMATS[stream.format]}
          </p>
          <p className="font-mono text-xs wrap-anywhere text-fg-muted">{stream.url}</p>
        </div>
        <StreamActions stream={stream} onEdit={() => setEditing({ stream })} />
      </div>
      <StreamHealth stream={stream} readAt={streams.dataUpdatedAt} />
    </li>
  );

  return (
    <>
      <PageHeader
        title="Streams"
        description="The log goes to your SIEM in order and at least once, with each call's redacted arguments."
        actions={
          <PermissionButton permission="streams:write" variant="primary" icon={Plus} onClick={() => setEditing({})}>
            Add stream
          </PermissionButton>
        }
      />
      <Card flush>
        <QueryState query={streams} empty={EMPTY}>
          {({ items }) => <ul className="divide-y">{items.map(row)}</ul>}
        </QueryState>
      </Card>
      {editing && <StreamSheet stream={editing.stream} onClose={() => setEditing(undefined)} />}
    </>
  );
}
