'use client';

import { UserRound } from 'lucide-react';
import Link from 'next/link';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { SearchForm } from '@/components/shared/search-form';
import { Time } from '@/components/shared/time';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { type Run, runEndpoints } from '@/lib/contracts/runs';
import { latestOfEach, RECENT_RUNS } from './latest-of-each';
import { PersonScreen } from './person-screen';

const columns: Column<Run>[] = [
  {
    header: 'User',
    className: 'wrap-anywhere',
    cell: ({ user_id }) => (
      <Link href={links.person(user_id ?? '')} prefetch={false} className="font-medium hover:underline">
        {user_id}
      </Link>
    ),
  },
  { header: 'Last key', from: 'sm', cell: ({ key_name, key_id }) => key_name ?? key_id },
  { header: 'Last active', align: 'right', cell: ({ last_at }) => <Time value={last_at} /> },
];

export function PeopleScreen(): ReactNode {
  const [user, setUser] = useQueryState('user', { history: 'push' });
  const runs = useApi(runEndpoints.list, user ? null : { query: { limit: RECENT_RUNS } });
  if (user) return <PersonScreen userId={user} />;
  return (
    <>
      <PageHeader title="People" description="Who the latest runs were for. Any other user opens by their id." />
      <SearchForm label="Open a person" placeholder="User id or email…" value="" onSearch={(id) => void setUser(id)} />
      <Card flush>
        <QueryState
          query={{ ...runs, data: runs.data && latestOfEach(runs.data.items, ({ user_id }) => user_id) }}
          empty={{
            icon: UserRound,
            title: 'No recent run names a user',
            description: "A call's user is its key's, or the user_id that it sends.",
          }}
        >
          {(latest) => <Table label="People" columns={columns} rows={latest} rowKey={({ id }) => id} />}
        </QueryState>
      </Card>
    </>
  );
}
