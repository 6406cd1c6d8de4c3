'use client';

import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { humanize } from '@/lib/client/format';
import { useApiList } from '@/lib/client/hooks';
import { emergencyEndpoints, type Freeze } from '@/lib/contracts/emergency';
import { BreakGlassCard } from './break-glass-card';
import { FreezeMenu } from './freeze-menu';
import { ThawButton } from './thaw-button';

const columns: Column<Freeze>[] = [
  {
    header: 'Frozen',
    cell: ({ target, name }) => (
      <span className="flex items-center gap-2 font-medium wrap-anywhere">
        <Badge>{humanize(target)}</Badge>
        {name}
      </span>
    ),
  },
  { header: 'Reason', from: 'sm', className: 'wrap-anywhere', cell: ({ reason }) => reason },
  { header: 'By', from: 'lg', cell: ({ created_by }) => created_by },
  { header: 'Since', from: 'md', cell: ({ created_at }) => <Time value={created_at} /> },
  { header: 'Actions', hideHeader: true, align: 'right', cell: (freeze) => <ThawButton freeze={freeze} /> },
];

export function EmergencyScreen(): ReactNode {
  const freezes = useApiList(emergencyEndpoints.freezes, {}, { refreshMs: 5000 });
  const menu = (
    <FreezeMenu
      choices={[
        { target: 'run', label: 'A run' },
        { target: 'key', label: 'A key' },
        { target: 'user', label: 'A user' },
        { target: 'tool', label: 'A tool' },
        { target: 'workspace', label: 'The whole workspace' },
      ]}
    />
  );
  return (
    <>
      <PageHeader title="Emergency" description="Stop something at once, or keep work going without approvers." />
      <Card
        flush
        title="Freezes"
        description="A freeze denies every call, whatever the rules and approvals say."
        actions={menu}
      >
        <QueryState
          query={freezes}
          empty={{
            icon: Snowflake,
            title: 'Nothing is frozen',
            description: 'A run can also be frozen from its trace, and a key from its page.',
          }}
        >
          {({ items }) => (
            <>
              <Table label="Freezes" columns={columns} rows={items} rowKey={({ id }) => id} />
              <LoadMore query={freezes} />
            </>
          )}
        </QueryState>
      </Card>
      <BreakGlassCard />
    </>
  );
}
