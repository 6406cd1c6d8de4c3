'use client';

import type { ReactNode } from 'react';
import { SecretOnce } from '@/components/shared/secret-once';
import { Button } from '@/components/ui/button';
import { createKept } from '@/lib/client/kept';

export interface IssuedKey {
  id: string;
  name: string;
  key: string;
}

const kept = createKept<IssuedKey[]>();

export const useIssuedKeys = (): IssuedKey[] => kept.useValue() ?? [];
export const keepIssuedKeys = (keys: IssuedKey[]): void => kept.set(keys.length > 0 ? keys : undefined);

/** The keys made on this page, each until it is dismissed. */
export function IssuedKeys({ onDismiss }: { onDismiss: () => void }): ReactNode {
  const keys = useIssuedKeys();
  function dismiss(id: string): void {
    onDismiss();
    keepIssuedKeys(keys.filter((key) => key.id !== id));
  }
  return keys.map(({ id, name, key }) => (
    <SecretOnce
      key={id}
      secret={`export SLUICE_API_KEY=${key}`}
      label="Agent key"
      action={
        <Button size="sm" onClick={() => dismiss(id)}>
          I have copied it
        </Button>
      }
    >
      The key of {name} is shown only until you dismiss it or reload.
    </SecretOnce>
  ));
}
