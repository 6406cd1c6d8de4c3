import { type ReactNode, useState } from 'react';
import { type HeaderDraft, HeaderFields, toHeaders } from '@/components/providers/header-fields';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Select } from '@/components/ui/select';
import { Sheet } from '@/components/ui/sheet';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { ENCODINGS_OF, STREAM_TYPES, streamEndpoints, type StreamView } from '@/lib/contracts/streams';
import { ENCODINGS, EVENTS, FORMATS, optionsOf, TYPES } from './labels';

interface Draft extends Pick<StreamView, 'type' | 'name' | 'url' | 'events' | 'format' | 'encoding'> {
  token: string;
  dropsToken: boolean;
  headers: HeaderDraft[];
  fromBeginning: boolean;
}

const TYPE_OPTIONS = STREAM_TYPES.map((value) => ({ value, label: TYPES[value].label }));

function draftOf(stream: Partial<StreamView> = {}): Draft {
  const { type = 'splunk_hec', name = '', url = '', events = 'all', format = 'sluice', encoding = 'json' } = stream;
  const headers = Object.keys(stream.headers ?? {}).map((header) => ({ name: header, value: '', isStored: true }));
  return { type, name, url, events, format, encoding, headers, token: '', dropsToken: false, fromBeginning: false };
}

/** Adds a stream, or edits the one given. */
export function StreamSheet({ stream, onClose }: { stream?: StreamView; onClose: () => void }): ReactNode {
  const [initial] = useState(() => draftOf(stream));
  const [draft, setDraft] = useState(initial);
  const set = (change: Partial<Draft>): void => setDraft({ ...draft, ...change });
  const guard = useUnsavedGuard(draft !== initial);
  const create = useApiMutation(streamEndpoints.create, {
    success: 'Stream added',
    inlineError: true,
    onSuccess: onClose,
  });
  const update = useApiMutation(streamEndpoints.update, {
    success: 'Stream saved',
    inlineError: true,
    onSuccess: onClose,
  });
  const mutation = stream ? update : create;
  const { error } = mutation;
  const { type, token, dropsToken, headers, fromBeginning, ...fields } = draft;
  const { example, urlHint, tokenHint } = TYPES[type];

  function save(): void {
    const body = { ...fields, token: dropsToken ? null : token || undefined, headers: toHeaders(headers) };
    if (stream) update.mutate({ params: { id: stream.id }, body });
    else create.mutate({ body: { ...body, type, start: fromBeginning ? 'beginning' : 'now' } });
  }

  return (
    <Sheet
      open
      onOpenChange={() => guard(onClose)}
      onSubmit={save}
      title={stream ? `Edit ${stream.name}` : 'Add a stream'}
      footer={<FormActions submitLabel="Save" mutation={mutation} onCancel={() => guard(onClose)} />}
    >
      {!stream && (
        <SegmentedControl
          label="Type"
          value={type}
          options={TYPE_OPTIONS}
          onValueChange={(next) => set({ type: next, encoding: 'json' })}
        />
      )}
      <Field label="Name" error={fieldError(error, 'name')}>
        <Input required value={draft.name} onChange={({ target }) => set({ name: target.value })} />
      </Field>
      <Field label="URL" hint={urlHint} error={fieldError(error, 'url')}>
        <Input
          mono
          required
          autoComplete="off"
          placeholder={example}
          value={draft.url}
          onChange={({ target }) => set({ url: target.value })}
        />
      </Field>
      <Field
        label="Token"
        optional={type !== 'splunk_hec'}
        hint={
          stream?.has_token
            ? 'Leave it empty to keep the stored one. Another host needs it again.'
            : `${tokenHint} Stored encrypted.`
        }
        error={fieldError(error, 'token')}
      >
        <Input
          mono
          type="password"
          autoComplete="new-password"
          disabled={dropsToken}
          value={token}
          onChange={({ target }) => set({ token: target.value })}
        />
      </Field>
      {stream?.has_token && type !== 'splunk_hec' && (
        <Checkbox
          label="Remove the stored token"
          checked={dropsToken}
          onCheckedChange={(on) => set({ dropsToken: on })}
        />
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Send">
          <Select value={draft.events} options={optionsOf(EVENTS)} onValueChange={(events) => set({ events })} />
        </Field>
        <Field label="Format">
          <Select value={draft.format} options={optionsOf(FORMATS)} onValueChange={(format) => set({ format })} />
        </Field>
        {ENCODINGS_OF[type].length > 1 && (
          <Field label="Encoding">
            <Select
              value={draft.encoding}
              options={optionsOf(ENCODINGS, ENCODINGS_OF[type])}
              onValueChange={(encoding) => set({ encoding })}
            />
          </Field>
        )}
      </div>
      {!stream && (
        <Checkbox
          label="First send all that the log already has"
          checked={fromBeginning}
          onCheckedChange={(on) => set({ fromBeginning: on })}
        />
      )}
      <HeaderFields headers={headers} onChange={(next) => set({ headers: next })} error={error} />
    </Sheet>
  );
}
