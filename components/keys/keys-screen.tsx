'use client';

import { KeyRound, Plus, RotateCw, ShieldCheck } from 'lucide-react';
import Link from 'next/link';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { EnforceKeysDialog } from '@/components/connect/enforce-keys-dialog';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { showSecret } from '@/components/shared/secret-dialog';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { type Column, Table } from '@/components/ui/table';
import { humanize } from '@/lib/client/format';
import { useApiList } from '@/lib/client/hooks';
import { keyEndpoints, type ListedKey } from '@/lib/contracts/keys';
import { KeyStatusBadge, ScopeList } from './key-badges';
import { NewKeySheet } from './key-forms';
import { KeySheet } from './key-sheet';
import { MemberTemplates } from './member-templates';

const VIEWS = ['active', 'observing', 'expired', 'revoked'] as const;
const address = {
  view: parseAsStringLiteral(VIEWS).withDefault('active'),
  key: parseAsString,
  new: parseAsBoolean,
};

export const keyNameColumn: Column<ListedKey> = {
  header: 'Key',
  cell: ({ name, hint, replaced_by }) => (
    <>
      <div className="font-medium wrap-anywhere">
        {name} {replaced_by && <Badge icon={RotateCw}>Replaced</Badge>}
      </div>
      <div className="font-mono text-xs whitespace-nowrap text-fg-muted">{hint}</div>
    </>
  ),
};

export const keyColumns: Column<ListedKey>[] = [
  keyNameColumn,
  { header: 'Status', cell: (key) => <KeyStatusBadge agentKey={key} /> },
  { header: 'Scopes', from: 'lg', cell: ({ scopes }) => <ScopeList scopes={scopes} most={2} /> },
  {
    header: 'Belongs to',
    from: 'md',
    cell: (key) =>
      [key.service_account, key.user_id, key.team, key.tenant_id].filter(Boolean).join(' · ') || (
        <span className="text-fg-muted">—</span>
      ),
  },
  { header: 'Expiry', from: 'sm', cell: (key) => <Time value={key.expires_at} fallback="Never" /> },
];

const howToUse = (
  <>
    The agent sends it as a Bearer token.{' '}
    <Link href="/firewall/connect" target="_blank" className="link">
      Connect
    </Link>{' '}
    has snippets.
  </>
);

export function KeysScreen(): ReactNode {
  const [{ view, key: openId, new: creating }, setAddress] = useQueryStates(address);
  const [enforcing, setEnforcing] = useState(false);
  const query = view === 'observing' ? ({ status: 'active', mode: 'observe' } as const) : { status: view };
  const keys = useApiList(keyEndpoints.list, { query }, { refreshMs: 15_000 });
  const close = (): void => void setAddress({ key: null, new: null });

  function onIssued({ name, key }: { name: string; key: string }): void {
    close();
    showSecret({ title: `Key for ${name}`, description: howToUse, label: 'Agent key', secret: key });
  }

  return (
    <>
      <PageHeader
        title="Keys"
        description="An agent proves who it is with a key. Its scopes say which models and tools it may use."
        actions={
          <>
            {keys.data?.items.some(({ status, mode }) => status === 'active' && mode === 'observe') && (
              <PermissionButton permission="keys:write" icon={ShieldCheck} onClick={() => setEnforcing(true)}>
                Enforce keys
              </PermissionButton>
            )}
            <PermissionButton
              permission="keys:write"
              variant="primary"
              icon={Plus}
              onClick={() => void setAddress({ new: true })}
            >
              New key
            </PermissionButton>
          </>
        }
      />
      <SegmentedControl
        label="Keys to show"
        value={view}
        options={VIEWS.map((value) => ({ value, label: humanize(value) }))}
        onValueChange={(chosen) => void setAddress({ view: chosen })}
      />
      <Card flush>
        <QueryState
          query={keys}
          empty={{ icon: KeyRound, title: 'No active keys', description: 'Create one for each agent you connect.' }}
          onClearFilters={view !== 'active' && (() => void setAddress({ view: null }))}
        >
          {({ items }) => (
            <>
              <Table
                label="Keys"
                columns={keyColumns}
                rows={items}
                rowKey={({ id }) => id}
                selectedKey={openId}
                onRowClick={({ id }) => void setAddress({ key: id })}
              />
              <LoadMore query={keys} />
            </>
          )}
        </QueryState>
      </Card>
      <Card
        title="Open to members"
        description="With sluice login, a member takes a key of their own from one of these."
      >
        <MemberTemplates />
      </Card>
      {creating && <NewKeySheet onClose={close} onIssued={onIssued} />}
      {openId && <KeySheet key={openId} id={openId} onClose={close} onIssued={onIssued} />}
      {enforcing && <EnforceKeysDialog onClose={() => setEnforcing(false)} />}
    </>
  );
}
