'use client';

import { Command } from 'cmdk';
import { ListFilter, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Popover } from '@/components/ui/popover';
import type { Option } from '@/components/ui/select';
import type { Filters } from '@/lib/client/use-filters';

export interface FilterField<Name extends string> {
  name: Name;
  label: string;
  options?: readonly Option[];
  /** Only its options are valid, and several may be chosen. Otherwise any one value may be typed. */
  closed?: boolean;
}

interface FilterBarProps<Name extends string> {
  fields: readonly FilterField<Name>[];
  filters: Filters<Name>;
  /** A filter that needs no chip, since another control shows its value. */
  shownElsewhere?: Name;
}

const itemClass = 'cursor-pointer truncate rounded-md px-2 py-1.5 data-[selected=true]:bg-muted';

function FilterMenu<Name extends string>({
  fields,
  onChoose,
}: {
  fields: readonly FilterField<Name>[];
  onChoose: (field: FilterField<Name>, value: string) => void;
}): ReactNode {
  const [field, setField] = useState<FilterField<Name>>();
  const [typed, setTyped] = useState('');
  const text = typed.trim();
  const choices = field
    ? (field.options ?? []).map(({ value, label }) => ({ key: value, label, choose: () => onChoose(field, value) }))
    : fields.map((choice) => ({
        key: choice.name,
        label: choice.label,
        choose() {
          setField(choice);
          setTyped('');
        },
      }));
  const shown = choices.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase())).slice(0, 50);
  if (field && !field.closed && text && !shown.some(({ key }) => key === text)) {
    shown.push({ key: text, label: `Exactly “${text}”`, choose: () => onChoose(field, text) });
  }
  return (
    <Command key={field?.name} label={field?.label ?? 'Filter by'} shouldFilter={false} loop>
      <Command.Input
        autoFocus
        value={typed}
        onValueChange={setTyped}
        placeholder={field ? `${field.label} is…` : 'Filter by…'}
        className="h-9 w-full border-b px-3 text-base outline-none placeholder:text-fg-muted sm:text-sm"
      />
      <Command.List className="max-h-80 overflow-y-auto p-1">
        <Command.Empty className="px-2 py-1.5 text-fg-muted">
          {text ? 'Nothing matches.' : 'Type a value.'}
        </Command.Empty>
        {shown.map(({ key, label, choose }) => (
          <Command.Item key={key} value={key} onSelect={choose} className={itemClass}>
            {label}
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}

function describeValue({ options, closed }: FilterField<string>, value: string): string {
  return (closed ? value.split(',') : [value])
    .map((one) => options?.find((option) => option.value === one)?.label ?? one)
    .join(' or ');
}

export function FilterBar<Name extends string>({ fields, filters, shownElsewhere }: FilterBarProps<Name>): ReactNode {
  const [open, setOpen] = useState(false);
  function choose({ name, closed }: FilterField<Name>, value: string): void {
    const kept = closed ? (filters.values[name]?.split(',') ?? []) : [];
    filters.set(name, [...new Set([...kept, value])].join(','));
    setOpen(false);
  }
  return (
    <>
      <Popover
        label="Add a filter"
        open={open}
        onOpenChange={setOpen}
        className="w-64 p-0"
        trigger={<Button icon={ListFilter}>Filter</Button>}
      >
        <FilterMenu fields={fields} onChoose={choose} />
      </Popover>
      {fields.map((field) => {
        const value = field.name !== shownElsewhere && filters.values[field.name];
        return (
          value && (
            <span
              key={field.name}
              className="flex h-8 max-w-full items-center gap-1.5 rounded-md border bg-surface pr-0.5 pl-2.5"
            >
              <span className="shrink-0 text-fg-muted">{field.label}</span>
              <span className="max-w-64 truncate font-medium">{describeValue(field, value)}</span>
              <Button
                variant="ghost"
                size="sm"
                icon={X}
                aria-label={`Remove the ${field.label} filter`}
                onClick={() => filters.set(field.name, null)}
              />
            </span>
          )
        );
      })}
      {Object.keys(filters.values).some((name) => name !== shownElsewhere) && (
        <Button variant="ghost" onClick={filters.clear}>
          Clear
        </Button>
      )}
    </>
  );
}
