'use client';

import { Ban } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { FormActions } from '@/components/shared/form-actions';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { approvalEndpoints } from '@/lib/contracts/approvals';
import { CommentField } from './comment-field';

/** Stays open if any of the calls was not rejected, to say why. */
export function BulkRejectDialog({ ids, onClose }: { ids: string[]; onClose: () => void }): ReactNode {
  const [comment, setComment] = useState('');
  const reject = useApiMutation(approvalEndpoints.rejectMany, {
    inlineError: true,
    onSuccess({ rejected, skipped }) {
      if (rejected.length > 0) toast.success(`Rejected ${plural(rejected.length, 'call')}`);
      if (skipped.length === 0) onClose();
    },
  });
  const skipped = reject.data?.skipped ?? [];
  if (skipped.length > 0)
    return (
      <Dialog
        key="skipped"
        open
        role="alertdialog"
        title={`${skipped.length} of ${plural(ids.length, 'call')} could not be rejected`}
        onOpenChange={onClose}
        footer={<Button onClick={onClose}>Close</Button>}
      >
        {[...new Set(skipped.map(({ message }) => message))].map((message) => (
          <Callout key={message} tone="warning">
            {message}
          </Callout>
        ))}
      </Dialog>
    );
  return (
    <Dialog
      open
      title={`Reject ${plural(ids.length, 'call')}?`}
      description="Their agents are told not to try them again."
      onOpenChange={onClose}
      onSubmit={() => reject.mutate({ body: { ids, comment: comment || undefined } })}
      footer={<FormActions submitLabel="Reject" mutation={reject} onCancel={onClose} />}
    >
      <CommentField value={comment} onChange={setComment} />
    </Dialog>
  );
}

interface BulkRejectProps {
  tickable: string[];
  ticked: string[];
  onTicked: (ids: string[]) => void;
  onReject: () => void;
}

export function BulkReject({ tickable, ticked, onTicked, onReject }: BulkRejectProps): ReactNode {
  const checked = ticked.length === tickable.length || (ticked.length > 0 && 'indeterminate');
  return (
    <div className="flex h-10 items-center justify-between gap-2 border-b pr-2 pl-4">
      <Checkbox
        label={ticked.length > 0 ? `${ticked.length} selected` : 'Select all'}
        checked={checked}
        onCheckedChange={(all) => onTicked(all ? tickable : [])}
      />
      {ticked.length > 0 && (
        <Button size="sm" icon={Ban} onClick={onReject}>
          Reject selected
        </Button>
      )}
    </div>
  );
}
