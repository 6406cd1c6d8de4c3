'use client';

import { QRCodeSVG } from 'qrcode.react';
import { type ReactNode, useState } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { FormActions } from '@/components/shared/form-actions';
import { showSecret } from '@/components/shared/secret-dialog';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { signInEndpoints } from '@/lib/contracts/sign-in';
import { CurrentPasswordField } from './password-dialog';

function CodeField({ hint, onChange }: { hint: string; onChange: (code: string) => void }): ReactNode {
  return (
    <Field label="Code" hint={hint}>
      <Input required autoComplete="one-time-code" onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}

export function AddSecondFactorDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [password, setPassword] = useState('');
  const [code, setCode] = useState('');
  const begin = useApiMutation(signInEndpoints.beginSecondFactor, { inlineError: true, readOnly: true });
  const confirm = useApiMutation(signInEndpoints.confirmSecondFactor, {
    inlineError: true,
    onSuccess({ recovery_codes }) {
      onClose();
      showSecret({
        title: 'Your recovery codes',
        description: 'Each signs you in once in place of the app. Keep them apart from your password.',
        label: 'Recovery codes',
        secret: recovery_codes.join('\n'),
      });
    },
  });
  const offer = begin.data;
  return (
    <Dialog
      open
      size="sm"
      title="Add a second factor"
      description={
        offer
          ? 'Scan this with an authenticator app, or type the key into it.'
          : 'Your other browsers will be signed out.'
      }
      onOpenChange={onClose}
      onSubmit={() => (offer ? confirm.mutate({ body: { code } }) : begin.mutate({ body: { password } }))}
      footer={
        <FormActions
          submitLabel={offer ? 'Turn on' : 'Continue'}
          mutation={offer ? confirm : begin}
          onCancel={onClose}
        />
      }
    >
      {offer ? (
        <>
          <QRCodeSVG
            value={offer.uri}
            size={192}
            marginSize={4}
            title="QR code of the key"
            className="shrink-0 self-center"
          />
          <CodeBlock code={offer.secret} label="Key" wrap />
          <CodeField hint="The six digits that the app shows." onChange={setCode} />
        </>
      ) : (
        <CurrentPasswordField onChange={setPassword} />
      )}
    </Dialog>
  );
}

export function RemoveSecondFactorDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [password, setPassword] = useState('');
  const [code, setCode] = useState('');
  const remove = useApiMutation(signInEndpoints.removeSecondFactor, {
    inlineError: true,
    success: 'Second factor removed',
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      size="sm"
      title="Remove the second factor"
      description="Your password alone will sign you in."
      onOpenChange={onClose}
      onSubmit={() => remove.mutate({ body: { password, code } })}
      footer={<FormActions submitLabel="Remove" mutation={remove} onCancel={onClose} />}
    >
      <CurrentPasswordField onChange={setPassword} />
      <CodeField hint="From your authenticator app, or a recovery code." onChange={setCode} />
    </Dialog>
  );
}
