'use client';

import { ScrollText, Snowflake } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { FreezeDialog } from '@/components/emergency/freeze-dialog';
import { FreezeNotice } from '@/components/emergency/freeze-notice';
import { EventSheet } from '@/components/events/event-sheet';
import { EventTable } from '@/components/events/event-table';
import { keyColumns } from '@/components/keys/keys-screen';
import { RunTable } from '@/components/runs/run-table';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { useWholeList } from '@/lib/client/use-whole-list';
import { emergencyEndpoints } from '@/lib/contracts/emergency';
import { withQuery } from '@/lib/contracts/endpoint-input';
import { eventEndpoints } from '@/lib/contracts/events';
import { keyEndpoints } from '@/lib/contracts/keys';
import { type Run, runEndpoints } from '@/lib/contracts/runs';
import { latestOfEach, RECENT_RUNS } from './latest-of-each';

const SHOWN = 10;

const agentOf = ({ agent_id, key_name, key_id }: Run): string => agent_id ?? key_name ?? key_id;
const agentColumns: Column<Run>[] = [
  { header: 'Agent', className: 'font-medium wrap-anywhere', cell: agentOf },
  { header: 'Key', from: 'sm', cell: ({ key_name, key_id }) => key_name ?? key_id },
  { header: 'Last active', align: 'right', cell: ({ last_at }) => <Time value={last_at} /> },
];

interface ListCardProps<Item> {
  title: string;
  description?: string;
  all?: string;
  query: { data: { items: Item[] } | undefined; error: Error | null; refetch: () => unknown };
  children: (items: Item[]) => ReactNode;
}

function ListCard<Item>({ title, description, all, query, children }: ListCardProps<Item>): ReactNode {
  const seeAll = all && (
    <Link href={all} prefetch={false} className="link">
      All {title.toLowerCase()}
    </Link>
  );
  return (
    <Card flush title={title} description={description} actions={seeAll}>
      <QueryState query={query}>
        {({ items }) => (items.length > 0 ? children(items) : <p className="p-4 text-fg-muted">None.</p>)}
      </QueryState>
    </Card>
  );
}

export function PersonScreen({ userId: user_id }: { userId: string }): ReactNode {
  const router = useRouter();
  const [isFreezing, setFreezing] = useState(false);
  const [openId, setOpenId] = useState<string | null>(null);
  const held = { user_id, verdict: 'pending_approval' };
  const freezes = useApi(emergencyEndpoints.freezes, { query: { user_id } }).data?.items;
  const keys = useWholeList(keyEndpoints.list, { query: { user_id } });
  const runs = useApi(runEndpoints.list, { query: { user_id, limit: RECENT_RUNS } });
  const holds = useApi(eventEndpoints.list, { query: { ...held, limit: SHOWN } });
  return (
    <>
      <PageHeader
        title={<span className="wrap-anywhere">{user_id}</span>}
        description="Their own keys, and what any key did for them."
        back={{ href: '/firewall/people', label: 'People' }}
        actions={
          <>
            <ButtonLink icon={ScrollText} href={links.events({ user_id })}>
              Events
            </ButtonLink>
            {freezes?.length === 0 && (
              <PermissionButton permission="freezes:write" icon={Snowflake} onClick={() => setFreezing(true)}>
                Freeze everything
              </PermissionButton>
            )}
          </>
        }
      />
      {freezes?.map((freeze) => (
        <FreezeNotice key={freeze.id} freeze={freeze} subject="This user" />
      ))}
      <ListCard title="Agents" description={`In their latest ${RECENT_RUNS} runs.`} query={runs}>
        {(items) => (
          <Table label="Agents" columns={agentColumns} rows={latestOfEach(items, agentOf)} rowKey={({ id }) => id} />
        )}
      </ListCard>
      <ListCard title="Keys" query={keys}>
        {(items) => (
          <Table
            label="Keys"
            columns={keyColumns}
            rows={items}
            rowKey={({ id }) => id}
            onRowClick={({ id }) => router.push(links.key(id))}
          />
        )}
      </ListCard>
      <ListCard title="Holds" all={links.events(held)} query={holds}>
        {(items) => <EventTable events={items} selectedId={openId} onSelect={setOpenId} />}
      </ListCard>
      <ListCard title="Runs" all={withQuery('/firewall/runs', { user_id })} query={runs}>
        {(items) => <RunTable runs={items.slice(0, SHOWN)} />}
      </ListCard>
      {openId && <EventSheet id={openId} onOpen={setOpenId} />}
      {isFreezing && <FreezeDialog target="user" id={user_id} onClose={() => setFreezing(false)} />}
    </>
  );
}
