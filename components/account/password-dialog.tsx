'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { accountEndpoints, MIN_PASSWORD_LENGTH } from '@/lib/contracts/account';

export function CurrentPasswordField({ onChange }: { onChange: (password: string) => void }): ReactNode {
  return (
    <Field label="Current password">
      <Input
        type="password"
        required
        autoComplete="current-password"
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}

export function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [current_password, setCurrent] = useState('');
  const [new_password, setNew] = useState('');
  const change = useApiMutation(accountEndpoints.changePassword, {
    inlineError: true,
    success: 'Password changed',
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      size="sm"
      title="Change password"
      description="Your other browsers are signed out. Your access tokens keep working."
      onOpenChange={onClose}
      onSubmit={() => change.mutate({ body: { current_password, new_password } })}
      footer={<FormActions submitLabel="Change password" mutation={change} onCancel={onClose} />}
    >
      <CurrentPasswordField onChange={setCurrent} />
      <Field label="New password" hint={`${MIN_PASSWORD_LENGTH} characters or more.`}>
        <Input
          type="password"
          required
          minLength={MIN_PASSWORD_LENGTH}
          autoComplete="new-password"
          onChange={({ target }) => setNew(target.value)}
        />
      </Field>
    </Dialog>
  );
}
