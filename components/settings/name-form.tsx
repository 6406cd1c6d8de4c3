'use client';

import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useCan } from '@/lib/client/account';
import type { Permission } from '@/lib/contracts/roles';

interface NameFormProps {
  label: string;
  saved: string;
  permission: Permission;
  mutation: { isPending: boolean; mutate: (input: { body: { name: string } }) => void };
}

export function NameForm({ label, saved, permission, mutation }: NameFormProps): ReactNode {
  const can = useCan();
  const [name, setName] = useState(saved);
  const dirty = name.trim() !== saved;
  useUnsavedGuard(dirty);
  return (
    <form
      className="flex max-w-md items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        mutation.mutate({ body: { name } });
      }}
    >
      <Field label={label} className="flex-1">
        <Input required disabled={!can(permission)} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <PermissionButton permission={permission} type="submit" disabled={!dirty} loading={mutation.isPending}>
        Rename
      </PermissionButton>
    </form>
  );
}
