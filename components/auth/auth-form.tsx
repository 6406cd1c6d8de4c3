'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { CodeNeeded, signInWithSso } from '@/lib/client/sign-in';
import { MIN_PASSWORD_LENGTH } from '@/lib/contracts/account';

export function AuthHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere">
      <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
      {children && <p className="mt-0.5 text-fg-muted">{children}</p>}
    </div>
  );
}

interface AuthFormProps {
  submitLabel: string;
  /** Ends by leaving the page. */
  onSubmit: (valueOf: (name: string) => string) => Promise<void>;
  notice?: string;
  children?: ReactNode;
}

/** Its fields are uncontrolled, so that password managers can fill them. */
export function AuthForm({ submitLabel, onSubmit, notice, children }: AuthFormProps): ReactNode {
  const [asksCode, setAsksCode] = useState(false);
  const submit = useMutation({
    mutationFn: (form: FormData) => onSubmit((name) => String(form.get(name) ?? '')),
    onError: (error) => setAsksCode(asksCode || error instanceof CodeNeeded),
  });
  const failure = submit.isIdle ? notice : !(submit.error instanceof CodeNeeded) && submit.error?.message;
  return (
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(new FormData(event.currentTarget));
      }}
    >
      {failure && <Callout tone="danger">{failure}</Callout>}
      {children}
      {asksCode && (
        <Field label="Code" hint="From your authenticator app, or a recovery code.">
          <Input name="code" required autoComplete="one-time-code" autoFocus />
        </Field>
      )}
      <Button type="submit" variant="primary" size="lg" loading={submit.isPending || submit.isSuccess}>
        {submitLabel}
      </Button>
    </form>
  );
}

export function NewAccountFields({ email }: { email?: string }): ReactNode {
  return (
    <>
      <Field label="Your name">
        <Input name="name" required autoComplete="name" autoFocus />
      </Field>
      <NewPasswordFields email={email} />
    </>
  );
}

export function NewPasswordFields({ email }: { email?: string }): ReactNode {
  return (
    <>
      <Field label="Email">
        <Input
          name="email"
          type="email"
          required
          autoComplete="username"
          defaultValue={email}
          readOnly={Boolean(email)}
        />
      </Field>
      <Field label="Password" hint={`${MIN_PASSWORD_LENGTH} characters or more.`}>
        <Input name="password" type="password" required minLength={MIN_PASSWORD_LENGTH} autoComplete="new-password" />
      </Field>
    </>
  );
}

export function SsoButton({
  name,
  returnTo,
  isOnlyWay,
}: {
  name: string;
  returnTo: string;
  isOnlyWay?: boolean;
}): ReactNode {
  return (
    <>
      <Button size="lg" onClick={() => signInWithSso(returnTo)}>
        Continue with {name}
      </Button>
      {!isOnlyWay && (
        <p className="flex items-center gap-3 text-xs text-fg-muted before:flex-1 before:border-t after:flex-1 after:border-t">
          or
        </p>
      )}
    </>
  );
}
