import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';

interface FormActionsProps {
  submitLabel: string;
  mutation: { isPending: boolean; error: Error | null };
  onCancel: () => void;
}

function revealFault(message: HTMLElement | null): void {
  const fault = message?.closest('form')?.querySelector('[data-field-error]');
  fault?.closest('details')?.toggleAttribute('open', true);
  fault?.parentElement?.scrollIntoView({ block: 'nearest' });
}

/** Shows a form's failure unless a field does, which is then brought into view. */
export function FormError({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <p
      ref={revealFault}
      role="alert"
      className="min-w-0 flex-1 basis-48 text-xs wrap-anywhere text-danger [form:has([data-field-error])_&]:hidden"
    >
      {error.message}
    </p>
  );
}

/** A dialog's footer. */
export function FormActions({ submitLabel, mutation, onCancel }: FormActionsProps): ReactNode {
  return (
    <>
      <FormError error={mutation.error} />
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" variant="primary" loading={mutation.isPending}>
        {submitLabel}
      </Button>
    </>
  );
}
