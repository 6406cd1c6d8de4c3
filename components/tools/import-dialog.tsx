'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Textarea } from '@/components/ui/textarea';
import { useApiMutation } from '@/lib/client/hooks';
import { toolEndpoints } from '@/lib/contracts/tools';
import { ImportReview } from './import-review';

/** The browser's reader follows a byte order mark, which `File.text()` does only for UTF-8. */
function readText(file: File | undefined, onRead: (text: string) => void): void {
  const reader = new FileReader();
  reader.onload = () => onRead(reader.result as string);
  if (file) reader.readAsText(file);
}

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [prefix, setPrefix] = useState('');
  const [jsonError, setJsonError] = useState<string>();
  const preview = useApiMutation(toolEndpoints.previewImport, { readOnly: true, inlineError: true });
  const guard = useUnsavedGuard(text !== '' && !preview.data);

  function submit(): void {
    try {
      preview.mutate({ body: { list: JSON.parse(text), prefix: prefix.trim() || undefined } });
      setJsonError(undefined);
    } catch (error) {
      setJsonError(`This is not JSON: ${(error as Error).message}`);
    }
  }

  if (preview.data) return <ImportReview {...preview.data} onBack={preview.reset} onDone={onClose} />;
  return (
    <Dialog
      open
      title="Import tools"
      description="From the tools of an OpenAI or Anthropic request, or an MCP server's tools/list answer."
      onOpenChange={() => guard(onClose)}
      onSubmit={submit}
      footer={<FormActions submitLabel="Review" mutation={preview} onCancel={() => guard(onClose)} />}
    >
      <Field label="File">
        <Input
          type="file"
          accept=".json,application/json"
          className="py-1 file:mr-3 file:font-medium"
          onChange={({ target }) => readText(target.files?.[0], setText)}
        />
      </Field>
      <Field label="Or paste the list" error={jsonError}>
        <Textarea
          mono
          required
          rows={9}
          placeholder='[{"name": "get_order", "input_schema": {…}}]'
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
      <Field label="Prefix" optional hint="With crm, a tool named read becomes crm.read and keeps read as an alias.">
        <Input mono value={prefix} onChange={({ target }) => setPrefix(target.value)} />
      </Field>
    </Dialog>
  );
}
