'use client';

import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { approvalEndpoints } from '@/lib/contracts/approvals';

interface BulkRejectProps {
  tickable: string[];
  ticked: string[];
  onTicked: (ids: string[]) => void;
}

export function BulkReject({ tickable, ticked, onTicked }: BulkRejectProps): ReactNode {
  const confirm = useConfirm();
  const reject = useApiMutation(approvalEndpoints.rejectMany, {
    onSuccess({ rejected, skipped }) {
      toast.success(`Rejected ${plural(rejected.length, 'call')}`);
      if (skipped[0]) toast.warning(`Skipped ${plural(skipped.length, 'call')}. ${skipped[0].message}`);
      onTicked([]);
    },
  });
  async function rejectTicked(): Promise<void> {
    const title = `Reject ${plural(ticked.length, 'call')}?`;
    if (
      await confirm({
        title,
        description: 'Their agents are told not to try them again.',
        confirmLabel: 'Reject',
        destructive: true,
      })
    )
      reject.mutate({ body: { ids: ticked } });
  }
  const checked = ticked.length === tickable.length || (ticked.length > 0 && 'indeterminate');
  return (
    <div className="flex h-10 items-center justify-between gap-2 border-b pr-2 pl-4">
      <Checkbox
        label={ticked.length > 0 ? `${ticked.length} selected` : 'Select all'}
        checked={checked}
        onCheckedChange={(all) => onTicked(all ? tickable : [])}
      />
      {ticked.length > 0 && (
        <Button size="sm" icon={Ban} loading={reject.isPending} onClick={() => void rejectTicked()}>
          Reject selected
        </Button>
      )}
    </div>
  );
}
