'use client';

import { Check, Minus } from 'lucide-react';
import { Checkbox as Primitive } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { LabelledToggle, type ToggleText } from './labelled-toggle';

type CheckboxProps = Omit<ComponentProps<typeof Primitive.Root>, 'onCheckedChange'> &
  ToggleText & { onCheckedChange?: (checked: boolean) => void };

export function Checkbox({ label, hint, className, onCheckedChange, ...props }: CheckboxProps): ReactNode {
  const Mark = props.checked === 'indeterminate' ? Minus : Check;
  return (
    <LabelledToggle label={label} hint={hint}>
      {(control) => (
        <Primitive.Root
          {...control}
          className={cn(
            'grid size-4 shrink-0 place-items-center rounded-sm border border-primary bg-primary text-white disabled:opacity-50',
            'data-[state=unchecked]:border-fg-muted/70 data-[state=unchecked]:bg-surface',
            className,
          )}
          onCheckedChange={(checked) => onCheckedChange?.(checked === true)}
          {...props}
        >
          <Primitive.Indicator>
            <Mark aria-hidden className="size-3" strokeWidth={3} />
          </Primitive.Indicator>
        </Primitive.Root>
      )}
    </LabelledToggle>
  );
}
