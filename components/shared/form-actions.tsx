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

/** A dialog's footer. It shows a failure unless a field does, which is then brought into view. */
export function FormActions({ submitLabel, mutation, onCancel }: FormActionsProps): ReactNode {
  return (
    <>
      {mutation.error && (
        <p
          ref={revealFault}
          role="alert"
          className="min-w-0 flex-1 basis-48 text-xs wrap-anywhere text-danger [form:has([data-field-error])_&]:hidden"
        >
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
