import { CircleCheck, CircleX, Clock, Inbox, RotateCw } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { DetailList } from '@/components/shared/detail-list';
import { JsonView } from '@/components/shared/json-view';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Sheet } from '@/components/ui/sheet';
import { type Column, Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import { humanize } from '@/lib/client/format';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import {
  type ChannelView,
  type DeliveryView,
  NOTIFICATION_TITLES,
  notificationEndpoints,
} from '@/lib/contracts/notifications';

const FILTERS = ['all', 'pending', 'failed'] as const;

const looks = {
  delivered: { icon: CircleCheck, tone: 'success' },
  pending: { icon: Clock, tone: 'warning' },
  failed: { icon: CircleX, tone: 'danger' },
} as const;

const stateOf = ({ state, last_error }: DeliveryView): ReactNode => (
  <Badge {...looks[state]}>{state === 'pending' && last_error ? 'Retrying' : humanize(state)}</Badge>
);

export function toastOutcome({ last_error }: DeliveryView): void {
  if (last_error) toast.error(`Not delivered. ${last_error}`);
  else toast.success('Delivered');
}

function DeliverySheet({
  delivery,
  channel,
  onClose,
}: {
  delivery: DeliveryView;
  channel?: string;
  onClose: () => void;
}): ReactNode {
  const resend = useApiMutation(notificationEndpoints.resend, { onSuccess: toastOutcome });
  const { id, notification, attempts, last_attempt_at, next_attempt_at, last_status, last_error } = delivery;
  const details = [
    { label: 'State', value: stateOf(delivery) },
    { label: 'Channel', value: channel },
    { label: 'Message id', value: <span className="font-mono text-xs">{id}</span> },
    { label: 'Attempts', value: attempts },
    { label: 'Last attempt', value: last_attempt_at && <Time value={last_attempt_at} format="datetime" /> },
    { label: 'Outcome', value: last_error ?? (last_status && `HTTP ${last_status}`) },
    { label: 'Next attempt', value: next_attempt_at && <Time value={next_attempt_at} format="datetime" /> },
  ];
  const footer = (
    <Button icon={RotateCw} loading={resend.isPending} onClick={() => resend.mutate({ params: { id } })}>
      Send {attempts > 0 ? 'again' : 'now'}
    </Button>
  );
  return (
    <Sheet
      open
      onOpenChange={onClose}
      title={NOTIFICATION_TITLES[notification.type]}
      description={notification.data.summary}
      footer={footer}
    >
      <DetailList details={details} />
      <JsonView label="notification" value={notification} />
    </Sheet>
  );
}

export function DeliveryLog({ channels }: { channels: ChannelView[] }): ReactNode {
  const [filter, setFilter] = useQueryState('state', parseAsStringLiteral(FILTERS).withDefault('all'));
  const [openId, setOpenId] = useQueryState('delivery');
  const query = useApiList(
    notificationEndpoints.deliveries,
    { query: { limit: 50, state: filter === 'all' ? undefined : filter } },
    { refreshMs: 5000 },
  );
  const open = query.data?.items.find(({ id }) => id === openId);
  const channelOf = ({ channel_id }: DeliveryView): string | undefined =>
    channels.find(({ id }) => id === channel_id)?.name;
  const columns: Column<DeliveryView>[] = [
    { header: 'Time', from: 'sm', cell: ({ created_at }) => <Time value={created_at} /> },
    {
      header: 'Notification',
      className: 'w-3/5 max-w-0 truncate',
      cell: ({ notification }) => notification.data.summary,
    },
    { header: 'Channel', from: 'md', cell: channelOf },
    { header: 'State', cell: stateOf },
    { header: 'Attempts', from: 'lg', align: 'right', cell: ({ attempts }) => attempts },
  ];
  const options = FILTERS.map((value) => ({ value, label: humanize(value) }));
  return (
    <Card
      flush
      title="Delivery log"
      description="The last 30 days"
      actions={
        <SegmentedControl
          label="State"
          value={filter}
          options={options}
          onValueChange={(value) => void setFilter(value)}
        />
      }
    >
      <QueryState
        query={query}
        empty={{ icon: Inbox, title: 'Nothing sent yet' }}
        onClearFilters={filter !== 'all' && (() => void setFilter(null))}
      >
        {({ items }) => (
          <Table
            label="Deliveries"
            columns={columns}
            rows={items}
            rowKey={({ id }) => id}
            selectedKey={openId}
            onRowClick={({ id }) => void setOpenId(id)}
          />
        )}
      </QueryState>
      <LoadMore query={query} />
      {open && <DeliverySheet delivery={open} channel={channelOf(open)} onClose={() => void setOpenId(null)} />}
    </Card>
  );
}
