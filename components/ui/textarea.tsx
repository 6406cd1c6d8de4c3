'use client';

import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';
import { controlClass } from './input';

export function Textarea({ className, mono, ...props }: ComponentProps<'textarea'> & { mono?: boolean }): ReactNode {
  return (
    <textarea
      {...useFieldControl()}
      rows={3}
      spellCheck={!mono}
      className={cn(controlClass, 'py-1.5', mono && 'font-mono sm:text-xs/5', className)}
      {...props}
    />
  );
}
