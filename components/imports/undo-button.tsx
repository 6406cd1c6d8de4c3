'use client';

import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { type Import, importEndpoints } from '@/lib/contracts/imports';

export function UndoButton({ of, onUndone }: { of: Import; onUndone: () => void }): ReactNode {
  const confirm = useConfirm();
  const undo = useApiMutation(importEndpoints.undo, { success: 'Import undone', onSuccess: onUndone });

  async function ask(): Promise<void> {
    const sure = await confirm({
      title: `Undo the import of ${plural(of.imported, 'call')}?`,
      description: 'Its calls leave the baselines, and its findings the feed. Live calls are judged again without it.',
      confirmLabel: 'Undo import',
    });
    if (sure) undo.mutate({ params: { id: of.id } });
  }

  return (
    <Button size="sm" icon={Undo2} loading={undo.isPending} onClick={() => void ask()}>
      Undo
    </Button>
  );
}
