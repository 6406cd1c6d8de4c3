'use client';

import { type ComponentProps, type ReactNode, useState } from 'react';
import { Input } from './input';
import { Select } from './select';

interface NumberInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: number | undefined;
  /** Undefined while the control is empty. */
  onValueChange: (value: number | undefined) => void;
}

export function NumberInput({ value, onValueChange, ...props }: NumberInputProps): ReactNode {
  return (
    <Input
      type="number"
      step="any"
      value={value ?? ''}
      onChange={({ target }) => onValueChange(target.value === '' ? undefined : target.valueAsNumber)}
      {...props}
    />
  );
}

const UNITS = [
  { value: '1', label: 'seconds' },
  { value: '60', label: 'minutes' },
  { value: '3600', label: 'hours' },
  { value: '86400', label: 'days' },
];

/** A length of time in seconds, typed in any unit. Changing the unit keeps the number. */
export function DurationInput({
  value,
  onValueChange,
  name,
  ...props
}: NumberInputProps & { name: string }): ReactNode {
  const [unit, setUnit] = useState(() =>
    value ? Number(UNITS.findLast((unit) => value % Number(unit.value) === 0)?.value ?? 1) : 60,
  );
  const amount = value ? value / unit : undefined;
  const [typed, setTyped] = useState<number>();
  function change(next: number | undefined, nextUnit: number): void {
    setTyped(next);
    setUnit(nextUnit);
    onValueChange(next ? Math.round(next * nextUnit) : undefined);
  }
  return (
    <div className="flex gap-2">
      <NumberInput
        min={0}
        value={amount ?? (typed === 0 ? 0 : undefined)}
        onValueChange={(next) => change(next, unit)}
        {...props}
      />
      <Select
        id={undefined}
        aria-label={`${name} unit`}
        className="w-28 shrink-0"
        value={String(unit)}
        options={UNITS}
        onValueChange={(next) => change(amount, Number(next))}
      />
    </div>
  );
}
