import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useApiMutation } from '@/lib/client/hooks';
import { emergencyEndpoints, type Freeze, permissionToFreeze } from '@/lib/contracts/emergency';

export function ThawButton({ freeze: { id, target, name } }: { freeze: Freeze }): ReactNode {
  const confirm = useConfirm();
  const thaw = useApiMutation(emergencyEndpoints.thaw, { success: 'Thawed' });
  async function ask(): Promise<void> {
    const description = `${name} is judged by the ordinary rules again.`;
    if (await confirm({ title: `Thaw this ${target}?`, description, confirmLabel: 'Thaw' }))
      thaw.mutate({ params: { id } });
  }
  return (
    <PermissionButton
      permission={permissionToFreeze(target)}
      size="sm"
      loading={thaw.isPending}
      onClick={() => void ask()}
    >
      Thaw
    </PermissionButton>
  );
}
