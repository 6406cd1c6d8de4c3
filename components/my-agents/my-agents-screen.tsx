'use client';

import type { ReactNode } from 'react';
import { StateBadge } from '@/components/approvals/approval-state';
import { CodeBlock } from '@/components/shared/code-block';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { type Column, Table } from '@/components/ui/table';
import { useApi, useApiList, useApiMutation } from '@/lib/client/hooks';
import { ownEndpoints, type OwnHold, type OwnKey } from '@/lib/contracts/own';

function RevokeButton({ agentKey: { id, name } }: { agentKey: OwnKey }): ReactNode {
  const confirm = useConfirm();
  const revoke = useApiMutation(ownEndpoints.revokeKey, { success: 'Key revoked' });

  async function askToRevoke(): Promise<void> {
    const description = 'The agent that uses it stops at its next call.';
    if (await confirm({ title: `Revoke ${name}?`, description, confirmLabel: 'Revoke', destructive: true }))
      revoke.mutate({ params: { id } });
  }

  return (
    <Button size="sm" aria-label={`Revoke ${name}`} loading={revoke.isPending} onClick={() => void askToRevoke()}>
      Revoke
    </Button>
  );
}

const keyColumns: Column<OwnKey>[] = [
  { header: 'Key', cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
  { header: 'Expires', from: 'sm', cell: ({ expires_at }) => <Time value={expires_at} fallback="Never" /> },
  { header: 'Actions', hideHeader: true, align: 'right', cell: (key) => <RevokeButton agentKey={key} /> },
];

const holdColumns: Column<OwnHold>[] = [
  {
    header: 'Call',
    cell: ({ summary, decided_by, comment }) => (
      <div className="wrap-anywhere">
        {summary}
        <div className="text-xs text-fg-muted">{[decided_by, comment].filter(Boolean).join(': ')}</div>
      </div>
    ),
  },
  { header: 'State', cell: (hold) => <StateBadge approval={hold} /> },
  { header: 'Held', from: 'sm', cell: ({ created_at }) => <Time value={created_at} /> },
];

export function MyAgentsScreen(): ReactNode {
  const holds = useApi(ownEndpoints.holds, {}, { refreshMs: 5000 });
  const keys = useApiList(ownEndpoints.keys);
  const rowKey = ({ id }: { id: string }): string => id;
  const none = <p className="px-4 py-3 text-fg-muted">None.</p>;
  return (
    <>
      <PageHeader
        title="My agents"
        description="The keys that act in your name, and their calls that needed an approver."
      />
      <Card flush title="Held calls" description="The latest, from the last seven days.">
        <QueryState query={holds}>
          {({ items }) =>
            items.length === 0 ? none : <Table label="Held calls" columns={holdColumns} rows={items} rowKey={rowKey} />
          }
        </QueryState>
      </Card>
      <Card flush title="Keys">
        <QueryState query={keys}>
          {({ items }) =>
            items.length === 0 ? none : <Table label="Keys" columns={keyColumns} rows={items} rowKey={rowKey} />
          }
        </QueryState>
        <LoadMore query={keys} />
      </Card>
      <Card
        title="Get a key"
        description="Run this on the machine where your agent works. An MCP client signs you in by itself."
      >
        <CodeBlock label="login command" code={`sluice login ${location.origin}`} />
      </Card>
    </>
  );
}
