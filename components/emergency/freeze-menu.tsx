'use client';

import { Snowflake } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PermissionMenuItem } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { permissionToFreeze } from '@/lib/contracts/emergency';
import { FreezeDialog, type Freezing } from './freeze-dialog';

export function FreezeMenu({ choices }: { choices: (Freezing & { label: string })[] }): ReactNode {
  const [chosen, setChosen] = useState<Freezing>();
  if (choices.length === 0) return null;
  return (
    <>
      <DropdownMenu trigger={<Button icon={Snowflake}>Freeze</Button>}>
        {choices.map(({ label, ...freezing }) => (
          <PermissionMenuItem
            key={label}
            permission={permissionToFreeze(freezing.target)}
            onSelect={() => setChosen(freezing)}
          >
            {label}
          </PermissionMenuItem>
        ))}
      </DropdownMenu>
      {chosen && <FreezeDialog {...chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}
