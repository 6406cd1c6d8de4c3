'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { sendApi } from '@/lib/client/api';
import { plural } from '@/lib/client/format';
import { type DateOrder, type Import, importEndpoints, type ImportReport } from '@/lib/contracts/imports';
import { LIMITS } from '@/lib/contracts/limits';
import { ImportProgress } from './import-progress';

const dateOrders = [
  { value: '', label: 'Refuse if ambiguous' },
  { value: 'dmy', label: 'Day first: 31/01/2030' },
  { value: 'mdy', label: 'Month first: 01/31/2030' },
] as const;

const NAMES_SHOWN = 10;

function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function Unused({ report: { ignored_columns, unmatched_key_names } }: { report: ImportReport }): ReactNode {
  return (
    <>
      {ignored_columns.length > 0 && <Callout title="Columns that were ignored">{listed(ignored_columns)}</Callout>}
      {unmatched_key_names.length > 0 && (
        <Callout tone="warning" title="Names that match no key">
          {listed(unmatched_key_names)}. A key created with such a name takes its history.
        </Callout>
      )}
    </>
  );
}

interface UploadCardProps {
  running: Import | undefined;
  onBusyChange: (busy: boolean) => void;
}

export function UploadCard({ running, onBusyChange }: UploadCardProps): ReactNode {
  const [file, setFile] = useState<File>();
  const [dateOrder, setDateOrder] = useState<DateOrder | ''>('');
  const [timezone, setTimezone] = useState('');
  const [zones] = useState(() => [
    { value: '', label: "The workspace's" },
    ...[...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])].map((value) => ({ value, label: value })),
  ]);
  const queryClient = useQueryClient();
  const upload = useMutation({
    async mutationFn(body: File) {
      const query = { name: body.name.slice(0, LIMITS.idLength), timezone, date_order: dateOrder || undefined };
      return (await sendApi(importEndpoints.create, { query }, { body })).json() as Promise<ImportReport>;
    },
    onMutate: () => onBusyChange(true),
    onSettled() {
      onBusyChange(false);
      return queryClient.invalidateQueries();
    },
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (file) upload.mutate(file);
  }

  return (
    <Card title="Upload a file" description={`Up to ${plural(LIMITS.importCalls, 'call')}, in any order.`}>
      <form className="flex flex-col gap-4" onSubmit={submit}>
        <Field label="File">
          <Input
            type="file"
            required
            accept=".csv,.tsv,.txt,.jsonl,.ndjson,.json"
            className="h-auto cursor-pointer p-1 file:mr-3 file:h-7 file:cursor-pointer file:rounded file:bg-muted file:px-2.5 file:font-medium"
            onChange={(event) => {
              setFile(event.target.files?.[0]);
              upload.reset();
            }}
            disabled={upload.isPending}
          />
        </Field>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Time zone" hint="For times that name none.">
            <Select value={timezone} options={zones} onValueChange={setTimezone} />
          </Field>
          <Field label="Date order" hint="For dates such as 01/02/2030.">
            <Select value={dateOrder} options={dateOrders} onValueChange={setDateOrder} />
          </Field>
        </div>
        {upload.isPending && <ImportProgress of={running} />}
        {upload.error && (
          <Callout tone="danger" title="The file was not imported">
            {upload.error.message}
          </Callout>
        )}
        {upload.data && (
          <Callout
            tone="success"
            title={`Imported ${plural(upload.data.imported, 'call')}`}
            action={
              <ButtonLink size="sm" href="/firewall/anomalies?window=90d">
                See the findings
              </ButtonLink>
            }
          />
        )}
        {upload.data && <Unused report={upload.data} />}
        <PermissionButton
          permission="anomalies:write"
          type="submit"
          variant="primary"
          icon={Upload}
          className="self-start"
          loading={upload.isPending}
          disabled={!file || upload.isSuccess}
        >
          Import
        </PermissionButton>
      </form>
    </Card>
  );
}
