'use client';

import { type ReactNode, useState } from 'react';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';
import { useApi } from '@/lib/client/hooks';
import {
  IMPORT_FIELDS,
  type ImportField,
  type ImportOptions,
  type ImportPreview,
  NO_COLUMN,
} from '@/lib/contracts/imports';
import { keyEndpoints } from '@/lib/contracts/keys';

const fieldLabels: Record<ImportField, string> = {
  at: 'Time',
  date: 'Date, if apart',
  tool_name: 'Tool',
  key_name: 'Key',
  run_id: 'Run',
  conversation_id: 'Conversation',
  arguments: 'Arguments',
  output: 'Output',
  destination: 'Destination',
  cost_usd: 'Cost in dollars',
};

const dateOrders = [
  { value: '', label: 'Refuse if ambiguous' },
  { value: 'dmy', label: 'Day first: 31/01/30' },
  { value: 'mdy', label: 'Month first: 01/31/30' },
  { value: 'ymd', label: 'Year first: 30/01/31' },
] as const;

const optionsOf = (none: { value: string; label: string }, values: string[]): (typeof none)[] => [
  none,
  ...[...new Set(values)].map((value) => ({ value, label: value })),
];

interface ReadingFieldsProps {
  preview: ImportPreview;
  options: ImportOptions;
  onChange: (changed: ImportOptions) => void;
}

/** How the file is to be read. Each column starts as the server would choose it. */
export function ReadingFields({ preview, options, onChange }: ReadingFieldsProps): ReactNode {
  const [zones] = useState(() =>
    optionsOf({ value: '', label: "The workspace's" }, ['UTC', ...Intl.supportedValuesOf('timeZone')]),
  );
  const keys = useApi(keyEndpoints.list, { query: { limit: 1000 } }).data?.items ?? [];
  const keyNames = keys.flatMap(({ name, revoked_at }) => (revoked_at ? [] : name));
  const columns = optionsOf({ value: NO_COLUMN, label: 'None' }, preview.columns);
  return (
    <>
      {preview.columns.length > 0 && (
        <fieldset>
          <legend className="mb-2 font-medium">Columns</legend>
          <div className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-5">
            {IMPORT_FIELDS.map((field) => (
              <Field key={field} label={fieldLabels[field]}>
                <Select
                  value={options[`${field}_column`] ?? preview.mapping[field] ?? NO_COLUMN}
                  options={columns}
                  onValueChange={(column) => onChange({ [`${field}_column`]: column })}
                />
              </Field>
            ))}
          </div>
        </fieldset>
      )}
      <div className="grid gap-3 md:grid-cols-3">
        <Field label="Key for calls that name none" hint="One key gives a closer baseline than all.">
          <Select
            value={options.key_name ?? ''}
            options={optionsOf({ value: '', label: 'Every key' }, keyNames)}
            onValueChange={(key_name) => onChange({ key_name })}
          />
        </Field>
        <Field label="Time zone" hint="For times that name none.">
          <Select value={options.timezone ?? ''} options={zones} onValueChange={(timezone) => onChange({ timezone })} />
        </Field>
        <Field label="Date order" hint="For dates such as 01/02/30.">
          <Select
            value={options.date_order ?? ''}
            options={dateOrders}
            onValueChange={(order) => onChange({ date_order: order || undefined })}
          />
        </Field>
      </div>
    </>
  );
}
