'use client';

import { Bell, CircleCheck, Plus, PowerOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { showSecret } from '@/components/shared/secret-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { useCan } from '@/lib/client/account';
import { humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import {
  type ChannelView,
  NOTIFICATION_EVENTS,
  NOTIFICATION_TITLES,
  notificationEndpoints,
} from '@/lib/contracts/notifications';
import { ChannelActions } from './channel-actions';
import { ChannelDialog } from './channel-dialog';
import { DeliveryLog } from './delivery-log';

function describeEvents({ events }: ChannelView): string {
  if (events.length === 0) return 'Only approvals that name it';
  return events.length === NOTIFICATION_EVENTS.length
    ? 'All events'
    : events.map((event) => NOTIFICATION_TITLES[event]).join(', ');
}

const columns: Column<ChannelView>[] = [
  {
    header: 'Channel',
    cell: ({ name, origin }) => (
      <>
        <p className="font-medium wrap-anywhere">{name}</p>
        <p className="font-mono text-xs text-fg-muted max-sm:hidden">{origin}</p>
      </>
    ),
  },
  { header: 'Type', from: 'sm', cell: ({ type }) => humanize(type) },
  { header: 'Events', from: 'md', cell: describeEvents },
  {
    header: 'State',
    cell: ({ enabled, disabled_reason }) => (
      <>
        <Badge tone={enabled ? 'success' : 'neutral'} icon={enabled ? CircleCheck : PowerOff}>
          {enabled ? 'On' : 'Off'}
        </Badge>
        <p className="text-xs text-danger">{disabled_reason}</p>
      </>
    ),
  },
];

function showSigningSecret(secret?: string): void {
  const description = 'The receiver checks each message with it, using any Standard Webhooks library.';
  if (secret) showSecret({ title: 'Signing secret', description, label: 'signing secret', secret });
}

export function NotificationsScreen(): ReactNode {
  const can = useCan();
  // Sluice turns off a channel that keeps failing.
  const channels = useApi(notificationEndpoints.list, {}, { refreshMs: 5000 });
  const [editing, setEditing] = useState<{ channel?: ChannelView }>();
  const actions: Column<ChannelView> = {
    header: 'Actions',
    hideHeader: true,
    cell: (channel) => (
      <ChannelActions channel={channel} onEdit={() => setEditing({ channel })} onSecret={showSigningSecret} />
    ),
  };
  const empty = {
    icon: Bell,
    title: 'No channels yet',
    description: 'Add Slack or a webhook, so that a held call reaches an approver before it expires.',
  };

  function stopEditing(newSecret?: string): void {
    setEditing(undefined);
    showSigningSecret(newSecret);
  }

  return (
    <>
      <PageHeader
        title="Notifications"
        description="Messages name the tool and link here. They never carry a call's arguments."
        actions={
          <PermissionButton
            permission="notifications:write"
            variant="primary"
            icon={Plus}
            onClick={() => setEditing({})}
          >
            Add channel
          </PermissionButton>
        }
      />
      <Card flush>
        <QueryState query={channels} empty={empty}>
          {({ items }) => (
            <Table label="Channels" columns={[...columns, actions]} rows={items} rowKey={({ id }) => id} />
          )}
        </QueryState>
      </Card>
      {can('audit:read') && channels.data?.items[0] && <DeliveryLog channels={channels.data.items} />}
      {editing && <ChannelDialog channel={editing.channel} onClose={stopEditing} />}
    </>
  );
}
