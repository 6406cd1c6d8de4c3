'use client';

import { createContext, type ReactNode, use, useId } from 'react';
import { problemSentence } from '@/lib/client/request-error';
import { cn } from './cn';

interface ControlProps {
  id?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

const FieldContext = createContext<ControlProps>({});

/** The attributes that tie a control to the label, hint and error of the field around it. */
export function useFieldControl(): ControlProps {
  return use(FieldContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = `${id}-note`;
  const note = error && typeof label === 'string' ? problemSentence(label, error) : (error ?? hint);
  return (
    <div className={cn('flex min-w-0 flex-col gap-1.5', className)}>
      <div className="flex items-baseline gap-1.5">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-fg-muted">optional</span>}
      </div>
      <FieldContext
        value={{ id, 'aria-describedby': note ? noteId : undefined, 'aria-invalid': error ? true : undefined }}
      >
        {children}
      </FieldContext>
      {note && (
        <p
          id={noteId}
          role={error ? 'alert' : undefined}
          data-field-error={error ? '' : undefined}
          className={cn('text-xs', error ? 'text-danger' : 'text-fg-muted')}
        >
          {note}
        </p>
      )}
    </div>
  );
}
