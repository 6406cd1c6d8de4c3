'use client';

import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { sendApi } from '@/lib/client/api';
import { plural } from '@/lib/client/format';
import {
  type Import,
  importEndpoints,
  type ImportOptions,
  type ImportPreview,
  type ImportReport,
} from '@/lib/contracts/imports';
import { LIMITS } from '@/lib/contracts/limits';
import { CallsTable } from './calls-table';
import { ImportProgress } from './import-progress';
import { Report, UnmatchedKeys } from './import-report';
import { ReadingFields } from './reading-fields';

interface UploadCardProps {
  running: Import | undefined;
  onBusyChange: (busy: boolean) => void;
}

export function UploadCard({ running, onBusyChange }: UploadCardProps): ReactNode {
  const [{ file, pickedAt }, setPicked] = useState<{ file?: File; pickedAt?: number }>({});
  const [options, setOptions] = useState<ImportOptions>({});
  const queryClient = useQueryClient();
  const upload = useMutation({
    async mutationFn(body: File) {
      const query = { ...options, name: body.name.slice(0, LIMITS.idLength) };
      return (await sendApi(importEndpoints.create, { query }, { body })).json() as Promise<ImportReport>;
    },
    onMutate: () => onBusyChange(true),
    onSettled() {
      onBusyChange(false);
      return queryClient.invalidateQueries();
    },
  });
  const isPreviewed = file !== undefined && !upload.isSuccess;
  const preview = useQuery({
    queryKey: [importEndpoints.preview.path, pickedAt, options],
    enabled: isPreviewed,
    placeholderData: keepPreviousData,
    async queryFn() {
      const body = file?.slice(0, LIMITS.bodyBytes);
      return (await sendApi(importEndpoints.preview, { query: options }, { body })).json() as Promise<ImportPreview>;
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
              setPicked({ file: event.target.files?.[0], pickedAt: Date.now() });
              setOptions({});
              upload.reset();
            }}
            disabled={upload.isPending}
          />
        </Field>
        {isPreviewed && (
          <QueryState query={preview}>
            {(read) => (
              <>
                <ReadingFields
                  preview={read}
                  options={options}
                  onChange={(changed) => setOptions({ ...options, ...changed })}
                />
                {read.calls.length > 0 && <CallsTable label="The first calls, as they are read" calls={read.calls} />}
                {read.problem && (
                  <Callout tone="warning" title="The file cannot be read this way">
                    {read.problem}
                  </Callout>
                )}
                <UnmatchedKeys names={read.unmatched_key_names} />
              </>
            )}
          </QueryState>
        )}
        {upload.isPending && <ImportProgress of={running} />}
        {upload.error && (
          <Callout tone="danger" title="The file was not imported">
            {upload.error.message}
          </Callout>
        )}
        {upload.data && <Report report={upload.data} />}
        <PermissionButton
          permission="anomalies:write"
          type="submit"
          variant="primary"
          icon={Upload}
          className="self-start"
          loading={upload.isPending}
          disabled={!isPreviewed || preview.isPlaceholderData || !preview.data?.calls.length}
        >
          Import
        </PermissionButton>
      </form>
    </Card>
  );
}
