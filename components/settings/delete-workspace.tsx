'use client';

import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useAccount } from '@/lib/client/account';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApiMutation } from '@/lib/client/hooks';
import { namesWorkspace, workspaceEndpoints } from '@/lib/contracts/workspaces';

function DeleteDialog({ nextId, onClose }: { nextId: string; onClose: () => void }): ReactNode {
  const { name } = useAccount().workspace;
  const [typed, setTyped] = useState('');
  const remove = useApiMutation(workspaceEndpoints.delete, {
    inlineError: true,
    // Nothing on this page can be read again.
    readOnly: true,
    onSuccess: () => openWorkspace(nextId),
  });
  const isConfirmed = namesWorkspace(typed, name);
  return (
    <Dialog
      open
      size="sm"
      role="alertdialog"
      title={`Delete ${name}?`}
      description="Every agent that uses one of its keys stops. Its policies, tools, members and log, the audit log included, cannot be brought back."
      onOpenChange={onClose}
      onSubmit={() => isConfirmed && remove.mutate({ query: { confirm: typed } })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="danger" disabled={!isConfirmed} loading={remove.isPending || remove.isSuccess}>
            Delete for good
          </Button>
        </>
      }
    >
      <Field label="Type its name to confirm">
        <Input
          autoComplete="off"
          autoCapitalize="none"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      {remove.error && <Callout tone="danger">{remove.error.message}</Callout>}
    </Dialog>
  );
}

export function DeleteWorkspace(): ReactNode {
  const { workspace, workspaces } = useAccount();
  const [isAsking, setAsking] = useState(false);
  const next = workspaces.find(({ id }) => id !== workspace.id);
  return (
    <Card
      title="Delete this workspace"
      description={
        next
          ? 'This cannot be undone. Export its evidence first if you may need it.'
          : 'It is your only one. Create another first, or rename this one.'
      }
    >
      <PermissionButton
        permission="workspace:own"
        icon={Trash2}
        className="self-start"
        disabled={!next}
        onClick={() => setAsking(true)}
      >
        Delete workspace
      </PermissionButton>
      {isAsking && next && <DeleteDialog nextId={next.id} onClose={() => setAsking(false)} />}
    </Card>
  );
}
