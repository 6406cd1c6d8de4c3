'use client';

import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useAccount } from '@/lib/client/account';
import { AddSecondFactorDialog, RemoveSecondFactorDialog } from './second-factor-dialogs';

export function SecondFactorCard(): ReactNode {
  const { has_second_factor: isOn, recovery_codes_left } = useAccount().user;
  const [dialog, setDialog] = useState<'add' | 'remove'>();
  const close = (): void => setDialog(undefined);
  return (
    <Card
      title="Second factor"
      description={
        isOn
          ? `On. Recovery codes left: ${recovery_codes_left}. For new ones, remove it and add it again.`
          : 'Ask for a code from an authenticator app whenever your password signs in.'
      }
    >
      <Button className="self-start" onClick={() => setDialog(isOn ? 'remove' : 'add')}>
        {isOn ? 'Remove second factor' : 'Add second factor'}
      </Button>
      {dialog === 'add' && <AddSecondFactorDialog onClose={close} />}
      {dialog === 'remove' && <RemoveSecondFactorDialog onClose={close} />}
    </Card>
  );
}
