'use client';

import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';

// Below 16px, phones zoom the page when a control takes focus.
export const controlClass =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-fg shadow-xs placeholder:text-fg-muted/80 focus-visible:-outline-offset-1 disabled:bg-muted disabled:text-fg-muted aria-invalid:border-danger sm:text-sm';

export function Input({ className, mono, ...props }: ComponentProps<'input'> & { mono?: boolean }): ReactNode {
  return (
    <input
      {...useFieldControl()}
      className={cn(controlClass, 'h-8', mono && 'font-mono sm:text-xs', className)}
      {...props}
    />
  );
}

export function SearchInput({ className, ...props }: ComponentProps<'input'> & { 'aria-label': string }): ReactNode {
  return (
    <div className={cn('relative w-full sm:w-64', className)}>
      <Search aria-hidden className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-fg-muted" />
      <Input type="search" className="pl-8" {...props} />
    </div>
  );
}
