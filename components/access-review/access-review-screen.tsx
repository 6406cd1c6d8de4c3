'use client';

import { Download } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { tokenColumns } from '@/components/account/token-columns';
import { KeyStatusBadge, ScopeList } from '@/components/keys/key-badges';
import { keyNameColumn } from '@/components/keys/keys-screen';
import { memberColumns } from '@/components/members/member-columns';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { StatRow } from '@/components/shared/stat-row';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { type Column, Table } from '@/components/ui/table';
import { useDownload } from '@/lib/client/download';
import { formatCount } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { type AccessReview, accessReviewEndpoints } from '@/lib/contracts/access-review';
import { can } from '@/lib/contracts/roles';

const WINDOWS = ['7d', '30d', '90d'] as const;

const keyColumns: Column<AccessReview['keys'][number]>[] = [
  keyNameColumn,
  { header: 'Status', from: 'md', cell: (key) => <KeyStatusBadge agentKey={key} /> },
  { header: 'Last used', from: 'sm', cell: (key) => <Time value={key.last_used_at} fallback="Never" /> },
  { header: 'Calls', from: 'md', align: 'right', cell: ({ calls }) => formatCount(calls) },
  {
    header: 'Unused scopes',
    className: 'w-1/2 max-w-0',
    cell: (key) => <ScopeList scopes={key.unused_scopes} most={20} />,
  },
];

function Review({ review: { members, tokens, keys } }: { review: AccessReview }): ReactNode {
  const router = useRouter();
  const rowKey = ({ id }: { id: string }): string => id;
  const none = <p className="px-4 py-3 text-fg-muted">None.</p>;
  return (
    <>
      <StatRow
        stats={[
          { label: 'Members', value: members.length, href: '/members' },
          { label: 'Approvers', value: members.filter((member) => can(member, 'approvals:decide')).length },
          { label: 'Keys that need an owner', value: keys.filter(({ needs_owner }) => needs_owner).length },
          { label: 'Idle keys', value: keys.filter(({ calls }) => calls === 0).length },
          { label: 'Unused scopes', value: keys.flatMap(({ unused_scopes }) => unused_scopes).length },
        ]}
      />
      <Card flush title="Agent keys" description="Keys that work today. Open one to narrow or revoke it.">
        {keys.length === 0 ? (
          none
        ) : (
          <Table
            label="Agent keys"
            columns={keyColumns}
            rows={keys}
            rowKey={rowKey}
            onRowClick={({ id }) => router.push(links.key(id))}
          />
        )}
      </Card>
      <Card flush title="Members">
        <Table label="Members" columns={memberColumns} rows={members} rowKey={rowKey} />
      </Card>
      <Card flush title="Access tokens">
        {tokens.length === 0 ? (
          none
        ) : (
          <Table label="Access tokens" columns={tokenColumns} rows={tokens} rowKey={rowKey} />
        )}
      </Card>
    </>
  );
}

export function AccessReviewScreen(): ReactNode {
  const [window, setWindow] = useQueryState('window', parseAsStringLiteral(WINDOWS).withDefault('30d'));
  const review = useApi(accessReviewEndpoints.get, { query: { window } }, { keepPrevious: true });
  const download = useDownload(accessReviewEndpoints.export);
  return (
    <>
      <PageHeader
        title="Access review"
        description="Who and what can reach this workspace, and which of that access went unused."
        actions={
          <>
            <SegmentedControl
              label="Period"
              value={window}
              options={WINDOWS.map((value) => ({ value, label: `${parseInt(value)} days` }))}
              onValueChange={(chosen) => void setWindow(chosen)}
            />
            <Button icon={Download} loading={download.isPending} onClick={() => download.mutate({ query: { window } })}>
              Export CSV
            </Button>
          </>
        }
      />
      <QueryState query={review}>{(data) => <Review review={data} />}</QueryState>
    </>
  );
}
