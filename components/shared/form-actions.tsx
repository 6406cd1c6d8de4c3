import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';

interface FormActionsProps {
  submitLabel: string;
  mutation: { isPending: boolean; error: Error | null };
  onCancel: () => void;
}

/** A dialog's footer. The failure is shown here too, since the field at fault may be scrolled out of view. */
export function FormActions({ submitLabel, mutation, onCancel }: FormActionsProps): ReactNode {
  return (
    <>
      {mutation.error && (
        <p role="alert" className="min-w-0 flex-1 basis-48 text-xs wrap-anywhere text-danger">
          {mutation.error.message}
        </p>
      )}
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" variant="primary" loading={mutation.isPending}>
        {submitLabel}
      </Button>
    </>
  );
}
