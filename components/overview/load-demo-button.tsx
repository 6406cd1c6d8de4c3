'use client';

import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import type { ButtonProps } from '@/components/ui/button';
import { openWorkspace } from '@/lib/client/current-workspace';
import { useApiMutation } from '@/lib/client/hooks';
import { demoEndpoints } from '@/lib/contracts/demo';

export function LoadDemoButton({ variant }: Pick<ButtonProps, 'variant'>): ReactNode {
  const load = useApiMutation(demoEndpoints.load, { onSuccess: ({ id }) => openWorkspace(id) });
  const busy = load.isPending || load.isSuccess;
  return (
    <PermissionButton
      permission="workspace:create"
      variant={variant}
      icon={FlaskConical}
      loading={busy}
      onClick={() => load.mutate({})}
    >
      {busy ? 'Running the agents…' : 'Load a demo'}
    </PermissionButton>
  );
}
