'use client';

import { Switch as Primitive } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { LabelledToggle, type ToggleText } from './labelled-toggle';

export function Switch({
  label,
  hint,
  className,
  ...props
}: ComponentProps<typeof Primitive.Root> & ToggleText): ReactNode {
  return (
    <LabelledToggle label={label} hint={hint}>
      {(control) => (
        <Primitive.Root
          {...control}
          className={cn(
            'inline-flex h-4.5 w-8 shrink-0 items-center rounded-full bg-fg-muted/50 p-0.5 align-middle transition-colors disabled:opacity-50 data-[state=checked]:bg-primary',
            className,
          )}
          {...props}
        >
          <Primitive.Thumb className="size-3.5 rounded-full bg-white shadow-xs transition-transform data-[state=checked]:translate-x-3.5" />
        </Primitive.Root>
      )}
    </LabelledToggle>
  );
}
