'use client';

import { createContext, type ReactNode, use, useCallback, useState } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';

interface Question {
  title: string;
  description: ReactNode;
  confirmLabel: string;
  destructive?: boolean;
}
type Confirm = (question: Question) => Promise<boolean>;

const ConfirmContext = createContext<Confirm>(() => Promise.resolve(false));

/** Asks in a dialog, and resolves to whether the person agreed. */
export function useConfirm(): Confirm {
  return use(ConfirmContext);
}

export function ConfirmProvider({ children }: { children: ReactNode }): ReactNode {
  const [asked, setAsked] = useState<Question & { resolve: (agreed: boolean) => void }>();
  const confirm = useCallback<Confirm>((question) => new Promise((resolve) => setAsked({ ...question, resolve })), []);

  function answer(agreed: boolean): void {
    asked?.resolve(agreed);
    setAsked(undefined);
  }

  return (
    <ConfirmContext value={confirm}>
      {children}
      {asked && (
        <Dialog
          open
          role="alertdialog"
          size="sm"
          title={asked.title}
          description={asked.description}
          onOpenChange={() => answer(false)}
          footer={
            <>
              <Button onClick={() => answer(false)}>Cancel</Button>
              <Button variant={asked.destructive ? 'danger' : 'primary'} onClick={() => answer(true)}>
                {asked.confirmLabel}
              </Button>
            </>
          }
        />
      )}
    </ConfirmContext>
  );
}
