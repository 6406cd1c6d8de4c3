'use client';

import type { ReactNode } from 'react';
import { Input } from '@/components/ui/input';
import { NumberInput } from '@/components/ui/number-input';
import { Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import type { Comparison, Operator } from '@/lib/engine/model/rule-types';

const TYPES = [
  { value: 'string', label: 'Text' },
  { value: 'number', label: 'Number' },
  { value: 'boolean', label: 'True or false' },
] as const;
const TRUTH = ['true', 'false'].map((value) => ({ value, label: value }));
const PLACEHOLDERS: Partial<Record<Operator, string>> = { glob: '*@example.com', regex: 'rm\\s+-rf' };

const isOrdering = (op: Operator): boolean => /^[gl]te?$/.test(op);

function numberIn(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return Number.isFinite(number) ? (number as number) : undefined;
}

/** Keeps what was typed where the new operator can use it. */
export function valueFor(op: Operator, value: unknown): unknown {
  const [first] = [value].flat();
  if (op === 'exists') return undefined;
  if (isOrdering(op)) return numberIn(first);
  if (op === 'in' || op === 'cidr_match') return [value ?? []].flat().filter((item) => item !== '');
  return op === 'glob' || op === 'regex' ? String(first ?? '') : (first ?? '');
}

interface ClauseValueProps {
  comparison: Comparison;
  invalid: boolean;
  onChange: (value: unknown) => void;
}

export function ClauseValue({ comparison: { op, value }, invalid, onChange }: ClauseValueProps): ReactNode {
  const control = { 'aria-label': 'Value', 'aria-invalid': invalid || undefined };
  if (op === 'exists')
    return (
      <Select
        {...control}
        className="flex-1"
        value={String(value ?? true)}
        options={TRUTH}
        onValueChange={(text) => onChange(text === 'true' ? undefined : false)}
      />
    );
  if (isOrdering(op))
    return <NumberInput {...control} value={typeof value === 'number' ? value : undefined} onValueChange={onChange} />;

  const isList = op === 'in' || op === 'cidr_match';
  const items: unknown[] = isList ? [value ?? []].flat() : [value ?? 0];
  const type = TYPES.find((type) => items.every((item) => typeof item === type.value))?.value;
  if (!type || (isList && type === 'boolean') || value === null)
    return <Input {...control} mono readOnly title="Change this value in the JSON tab" value={JSON.stringify(value)} />;

  if (isList) {
    const numbers = items.length > 0 && items.every((item) => /^-?\d+(\.\d+)?$/.test(String(item)));
    const typed = (tags: string[], as: string): unknown[] =>
      as === 'number' && tags.every((tag) => !isNaN(Number(tag))) ? tags.map(Number) : tags;
    return (
      <>
        <TagInput
          {...control}
          placeholder={op === 'cidr_match' ? '10.0.0.0/8' : undefined}
          value={items.map(String)}
          onValueChange={(tags) => onChange(typed(tags, type))}
        />
        {numbers && (
          <Select
            aria-label="Value type"
            className="w-24 shrink-0"
            value={type}
            options={TYPES.slice(0, 2)}
            onValueChange={(as) => onChange(typed(items.map(String), as))}
          />
        )}
      </>
    );
  }
  const takesAnyType = op === 'eq' || op === 'contains';
  return (
    <>
      {type === 'number' && takesAnyType ? (
        <NumberInput {...control} value={value as number | undefined} onValueChange={onChange} />
      ) : type === 'boolean' ? (
        <Select
          {...control}
          className="flex-1"
          value={String(value)}
          options={TRUTH}
          onValueChange={(text) => onChange(text === 'true')}
        />
      ) : (
        <Input
          {...control}
          mono
          placeholder={PLACEHOLDERS[op]}
          value={String(value ?? '')}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
      {takesAnyType && (
        <Select
          aria-label="Value type"
          className="w-24 shrink-0"
          value={type}
          options={TYPES}
          onValueChange={(as) =>
            onChange({ string: String(value ?? ''), number: numberIn(value) ?? 0, boolean: value !== 'false' }[as])
          }
        />
      )}
    </>
  );
}
