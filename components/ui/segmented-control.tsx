'use client';

import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';
import type { Option } from './select';

interface SegmentedControlProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly Option<Value>[];
  onValueChange: (value: Value) => void;
  disabled?: boolean;
  className?: string;
}

export function SegmentedControl<Value extends string>({
  label,
  options,
  onValueChange,
  className,
  ...props
}: SegmentedControlProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      orientation="horizontal"
      className={cn('inline-flex w-fit max-w-full flex-wrap gap-0.5 rounded-md bg-muted p-0.5', className)}
      onValueChange={(value) => onValueChange(value as Value)}
      {...props}
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          disabled={option.disabled}
          className="h-7 rounded-[5px] border border-transparent px-2.5 text-xs font-medium whitespace-nowrap text-fg-muted hover:text-fg disabled:opacity-50 data-[state=checked]:border-line-strong data-[state=checked]:bg-surface data-[state=checked]:text-fg"
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
