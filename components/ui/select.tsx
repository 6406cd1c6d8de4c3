'use client';

import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';
import { controlClass } from './input';

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  options: readonly Option<Value>[];
  onValueChange: (value: Value) => void;
}

/** The browser's own list, which phones and screen readers handle best. */
export function Select<Value extends string>({
  options,
  onValueChange,
  className,
  ...props
}: SelectProps<Value>): ReactNode {
  return (
    <div className={cn('relative min-w-0', className)}>
      <select
        {...useFieldControl()}
        className={cn(controlClass, 'h-8 appearance-none truncate pr-7')}
        onChange={(event) => onValueChange(event.target.value as Value)}
        {...props}
      >
        {options.map(({ value, label, disabled }) => (
          <option key={value} value={value} disabled={disabled}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden className="pointer-events-none absolute top-2.25 right-2 size-3.5 text-fg-muted" />
    </div>
  );
}
