'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { toast } from '@/components/ui/toast';
import { useApiMutation } from '@/lib/client/hooks';
import { emergencyEndpoints, type FreezeTarget } from '@/lib/contracts/emergency';
import { FreezeTargetField } from './freeze-target-field';

export interface Freezing {
  target: FreezeTarget;
  /** Asked for when absent. */
  id?: string;
}

export function FreezeDialog({ target, id, onClose }: Freezing & { onClose: () => void }): ReactNode {
  const [typedId, setTypedId] = useState('');
  const [reason, setReason] = useState('');
  const [inAdvance, setInAdvance] = useState(false);
  const freeze = useApiMutation(emergencyEndpoints.freeze, {
    inlineError: true,
    onSuccess({ warnings }) {
      toast.success(`The ${target} is frozen`, { description: warnings[0] });
      onClose();
    },
  });
  return (
    <Dialog
      open
      size="sm"
      title={`Freeze ${id === undefined && target !== 'workspace' ? 'a' : 'this'} ${target}`}
      description="Its calls are denied from the next one on, approved ones too, until someone thaws it."
      onOpenChange={onClose}
      onSubmit={() =>
        freeze.mutate({ body: { target, target_id: id ?? (typedId || undefined), in_advance: inAdvance, reason } })
      }
      footer={<FormActions submitLabel="Freeze" mutation={freeze} onCancel={onClose} />}
    >
      {id === undefined && target !== 'workspace' && (
        <FreezeTargetField target={target} value={typedId} onValueChange={setTypedId} />
      )}
      {id === undefined && target !== 'key' && target !== 'workspace' && (
        <Checkbox
          label="In advance"
          hint={`For a ${target} that has made no call yet. Its spelling cannot be checked.`}
          checked={inAdvance}
          onCheckedChange={setInAdvance}
        />
      )}
      <Field label="Reason">
        <Input required maxLength={500} value={reason} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </Dialog>
  );
}
