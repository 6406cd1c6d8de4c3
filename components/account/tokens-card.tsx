'use client';

import { KeySquare, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { roleOptions } from '@/components/members/role-options';
import { FormActions } from '@/components/shared/form-actions';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { showSecret } from '@/components/shared/secret-dialog';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Table } from '@/components/ui/table';
import { useAccount } from '@/lib/client/account';
import { DAY_MS } from '@/lib/client/format-time';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { can } from '@/lib/contracts/roles';
import { tokenEndpoints } from '@/lib/contracts/tokens';
import { tokenColumns } from './token-columns';

const LIFETIMES = [
  { value: '7', label: 'In a week' },
  { value: '90', label: 'In 90 days' },
  { value: '365', label: 'In a year' },
  { value: '', label: 'Never' },
];

function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { workspace } = useAccount();
  const [name, setName] = useState('');
  const [role, setRole] = useState(workspace.role);
  const [days, setDays] = useState('90');
  const [mayApprove, setMayApprove] = useState(false);
  const roleApproves = can({ role, can_approve: false }, 'approvals:decide');
  const can_approve = roleApproves || mayApprove;
  const create = useApiMutation(tokenEndpoints.create, {
    inlineError: true,
    onSuccess({ token }) {
      onClose();
      showSecret({
        title: name,
        description: 'Send it to /api/workspace as a Bearer token.',
        label: 'Access token',
        secret: token,
      });
    },
  });

  function submit(): void {
    const expires_at = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
    create.mutate({ body: { name, role, can_approve, expires_at } });
  }

  return (
    <Dialog
      open
      size="sm"
      title="New access token"
      onOpenChange={onClose}
      onSubmit={submit}
      footer={<FormActions submitLabel="Create token" mutation={create} onCancel={onClose} />}
    >
      <Field label="Name">
        <Input
          required
          value={name}
          placeholder="Policy checks in CI"
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
      <Field label="Role" hint="Choose the lowest that does the job.">
        <Select value={role} options={roleOptions(workspace.role)} onValueChange={setRole} />
      </Field>
      {can(workspace, 'approvals:decide') && (
        <Checkbox
          label="Can approve"
          hint={roleApproves ? 'Admin and Owner tokens always can.' : 'Whoever holds it can release held calls as you.'}
          checked={can_approve}
          disabled={roleApproves}
          onCheckedChange={setMayApprove}
        />
      )}
      <Field label="Expires">
        <Select value={days} options={LIFETIMES} onValueChange={setDays} />
      </Field>
    </Dialog>
  );
}

export function TokensCard(): ReactNode {
  const { workspace } = useAccount();
  const tokens = useApiList(tokenEndpoints.list);
  const [creating, setCreating] = useState(false);
  return (
    <Card
      flush
      title="Access tokens"
      description={`For scripts and the command line. They act as you, in ${workspace.name} only.`}
      actions={
        <>
          <ButtonLink href="/api-reference" variant="ghost">
            API reference
          </ButtonLink>
          <Button icon={Plus} onClick={() => setCreating(true)}>
            New token
          </Button>
        </>
      }
    >
      <QueryState query={tokens} empty={{ icon: KeySquare, title: 'No access tokens' }}>
        {({ items }) => (
          <>
            <Table label="Access tokens" columns={tokenColumns} rows={items} rowKey={({ id }) => id} />
            <LoadMore query={tokens} />
          </>
        )}
      </QueryState>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
    </Card>
  );
}
