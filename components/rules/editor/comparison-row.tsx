'use client';

import { type ReactNode, useId, useState } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { sameJson } from '@/lib/contracts/patch';
import { OPERATOR_WORDS } from '@/lib/engine/describe/clauses';
import { toolsMatching } from '@/lib/engine/describe/warnings';
import { isObject } from '@/lib/engine/values/json-path';
import { type Comparison, type Operator, OPERATORS } from '@/lib/engine/model/rule-types';
import { ClauseValue, valueFor } from './clause-value';
import { useEditor } from './context';

const operatorOptions = OPERATORS.map((value) => ({
  value,
  label: value === 'regex' ? 'matches regex' : value === 'glob' ? 'matches glob' : OPERATOR_WORDS[value],
}));
const MAX_SUGGESTIONS = 100;

interface ComparisonRowProps {
  comparison: Comparison;
  field: string;
  onChange: (comparison: Comparison) => void;
  /** The row's remove button. */
  children: ReactNode;
}

export function ComparisonRow({ comparison, field, onChange, children }: ComparisonRowProps): ReactNode {
  const { draft, tools, errorAt } = useEditor();
  const listId = useId();
  const { op } = comparison;
  const set = (change: Partial<Comparison>): void => onChange({ ...comparison, ...change });
  // An operator may have no use for the value, or for all of it, so the next one starts from what was typed.
  const [carried, setCarried] = useState<{ typed: unknown; shown: Comparison }>();
  function changeOperator(next: Operator): void {
    const isUntouched = carried && sameJson({ ...carried.shown, path: '' }, { ...comparison, path: '' });
    const typed = isUntouched ? carried.typed : comparison.value;
    const shown = { ...comparison, op: next, value: valueFor(next, typed) };
    setCarried({ typed, shown });
    onChange(shown);
  }
  const names = toolsMatching(tools, draft.tool_name_glob ?? '*').flatMap(({ input_schema }) =>
    isObject(input_schema?.properties) ? Object.keys(input_schema.properties) : [],
  );
  const [pathError, valueError] = [errorAt(`${field}.path`), errorAt(`${field}.value`)];
  const error =
    (pathError && `The argument ${pathError}`) ?? (valueError && `The value ${valueError}`) ?? errorAt(field);
  const comparesText = ['eq', 'in', 'contains', 'regex', 'glob'].includes(op);
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 flex-1 flex-wrap gap-2">
          <Input
            mono
            aria-label="Argument"
            aria-invalid={pathError ? true : undefined}
            className="w-auto flex-1 basis-28"
            placeholder="$.command"
            list={listId}
            value={comparison.path ?? ''}
            onChange={({ target }) => set({ path: target.value })}
          />
          <datalist id={listId}>
            {[...new Set(names)].slice(0, MAX_SUGGESTIONS).map((name) => (
              <option key={name} value={/^\w+$/.test(name) ? `$.${name}` : `$[${JSON.stringify(name)}]`} />
            ))}
          </datalist>
          <Select
            aria-label="Operator"
            className="w-36"
            value={op}
            options={operatorOptions}
            onValueChange={changeOperator}
          />
          <div className="flex min-w-0 flex-2 basis-52 items-start gap-2">
            <ClauseValue comparison={comparison} invalid={Boolean(valueError)} onChange={(value) => set({ value })} />
          </div>
        </div>
        {children}
      </div>
      {comparesText && (
        <div className="flex flex-wrap gap-x-4 gap-y-1 text-xs/5 text-fg-muted">
          {op !== 'glob' && (
            <Checkbox
              label="Ignore case"
              checked={comparison.ignore_case === true}
              onCheckedChange={(on) => set({ ignore_case: on || undefined })}
            />
          )}
          <Checkbox
            label="Read a list as one line"
            checked={comparison.as_text === true}
            onCheckedChange={(on) => set({ as_text: on || undefined })}
          />
        </div>
      )}
      {error && (
        <p role="alert" data-field-error className="text-xs wrap-anywhere text-danger">
          {error}
        </p>
      )}
    </div>
  );
}
