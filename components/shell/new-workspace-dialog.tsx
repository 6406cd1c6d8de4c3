'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApiMutation } from '@/lib/client/hooks';
import { workspaceEndpoints } from '@/lib/contracts/workspaces';

export function NewWorkspaceDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const create = useApiMutation(workspaceEndpoints.create, {
    inlineError: true,
    onSuccess: ({ id }) => openWorkspace(id),
  });
  return (
    <Dialog
      open
      size="sm"
      title="New workspace"
      description="It has its own keys, rules, log and members, and starts with the baseline policy."
      onOpenChange={onClose}
      onSubmit={() => create.mutate({ body: { name } })}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={create.isPending || create.isSuccess}>
            Create workspace
          </Button>
        </>
      }
    >
      <Field label="Name" error={create.error?.message}>
        <Input required value={name} placeholder="Production" onChange={(event) => setName(event.target.value)} />
      </Field>
    </Dialog>
  );
}
