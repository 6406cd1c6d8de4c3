'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';

interface ValueEditorProps {
  name: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

const CHARACTERS_PER_ROW = 70;

function ScalarEditor({ name, value, onChange }: ValueEditorProps): ReactNode {
  if (typeof value === 'boolean') return <Checkbox aria-label={name} checked={value} onCheckedChange={onChange} />;
  if (typeof value === 'number')
    return (
      <Input
        aria-label={name}
        type="number"
        step="any"
        required
        defaultValue={value}
        onChange={({ target }) => onChange(target.valueAsNumber)}
      />
    );
  const text = typeof value === 'string' ? value : '';
  const rows = Math.min(10, text.split('\n').length + Math.floor(text.length / CHARACTERS_PER_ROW));
  return (
    <Textarea
      aria-label={name}
      mono
      rows={rows}
      className="field-sizing-content max-h-64 min-h-8"
      value={text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** A control for each value, in the shape of the arguments. */
export function ValueEditor({ name, value, onChange }: ValueEditorProps): ReactNode {
  if (typeof value !== 'object' || value === null)
    return <ScalarEditor name={name} value={value} onChange={onChange} />;
  const isList = Array.isArray(value);
  const fields = Object.entries(value);
  const rebuild = (next: [string, unknown][]): void =>
    onChange(isList ? next.map(([, item]) => item) : Object.fromEntries(next));
  return (
    <div className={`flex flex-col gap-2 ${name && !isList ? 'border-l pl-3' : ''}`}>
      {fields.map(([field, child], index) => {
        const path = [name, isList ? index + 1 : field].join(' ').trim();
        return (
          // Removing an item shifts the rest, whose controls must then start afresh.
          <div key={isList ? `${field} of ${fields.length}` : field} className="flex items-start gap-1">
            <div className="flex min-w-0 flex-1 flex-col gap-1">
              {!isList && <span className="font-mono text-xs wrap-anywhere text-fg-muted">{field}</span>}
              <ValueEditor name={path} value={child} onChange={(next) => rebuild(fields.with(index, [field, next]))} />
            </div>
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label={`Remove ${path}`}
              className={isList ? 'mt-0.5' : 'mt-5.5'}
              onClick={() => rebuild(fields.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      {isList && (
        <Button size="sm" icon={Plus} className="self-start" onClick={() => onChange([...value, value.at(-1) ?? ''])}>
          Add to {name}
        </Button>
      )}
    </div>
  );
}
