'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { createKept } from '@/lib/client/kept';
import { SecretOnce } from './secret-once';

interface ShownSecret {
  title: string;
  description: ReactNode;
  label: string;
  secret: string;
}

const shown = createKept<ShownSecret>();

/** It stays on screen, whichever page is behind it, until the reader dismisses it. */
export const showSecret = (secret: ShownSecret): void => shown.set(secret);

export function SecretDialog(): ReactNode {
  const current = shown.useValue();
  const dismiss = (): void => shown.set(undefined);
  if (!current) return null;
  return (
    <Dialog
      open
      insistent
      title={current.title}
      description={current.description}
      onOpenChange={dismiss}
      footer={
        <Button variant="primary" onClick={dismiss}>
          Done
        </Button>
      }
    >
      <SecretOnce secret={current.secret} label={current.label} />
    </Dialog>
  );
}
