'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { keyLabel } from '@/components/keys/key-label';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { type Option, Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import { replaced, withOptions } from '@/lib/client/form-values';
import { humanize } from '@/lib/client/format';
import { toLocalInput } from '@/lib/client/format-time';
import { SURFACE_WORDS } from '@/lib/engine/describe/rule';
import { type Exception, type Surface, SURFACES } from '@/lib/engine/model/rule-types';
import { useEditor } from './context';

const surfaceOptions: Option<Surface | ''>[] = [
  { value: '', label: 'Anywhere' },
  ...SURFACES.map((value) => ({ value, label: humanize(SURFACE_WORDS[value]) })),
];

/** The live keys, and any other that the rule already names. */
function useKeyOptions(named: string[]): Option[] {
  const { keys } = useEditor();
  const ids = new Set([...keys.filter(({ status }) => status === 'active').map(({ id }) => id), ...named]);
  const labels = new Map(keys.map((key) => [key.id, key.replaced_by ? keyLabel(key) : key.name]));
  return [...ids].map((value) => ({ value, label: labels.get(value) ?? value }));
}

function ExceptionRow({ exception, index }: { exception: Exception; index: number }): ReactNode {
  const { draft, set, errorAt } = useEditor();
  const keyOptions = useKeyOptions(exception.key_id ? [exception.key_id] : []);
  function replace(next: Exception | undefined): void {
    const except = replaced(draft.except ?? [], index, next);
    set({ except: except.length > 0 ? except : undefined });
  }
  const change = (fields: Partial<Exception>): void => replace({ ...exception, ...fields });
  const reasonError = errorAt(`except[${index}].reason`);
  const expiry =
    exception.expires_at && !isNaN(Date.parse(exception.expires_at)) ? toLocalInput(exception.expires_at) : '';
  return (
    <div
      role="group"
      aria-label={`Exception ${index + 1}`}
      className="flex items-start gap-2 rounded-lg border bg-canvas/60 p-3"
    >
      <div className="grid min-w-0 flex-1 gap-3 sm:grid-cols-2">
        <Field label="Key" error={reasonError ? undefined : errorAt(`except[${index}]`)}>
          <Select
            value={exception.key_id ?? ''}
            options={[{ value: '', label: 'Any key' }, ...keyOptions]}
            onValueChange={(id) => change({ key_id: id || undefined })}
          />
        </Field>
        <Field label="Agent id" hint="A caller can claim any id, unless its key sets one.">
          <Input
            mono
            placeholder="Any agent"
            value={exception.agent_id ?? ''}
            onChange={({ target }) => change({ agent_id: target.value || undefined })}
          />
        </Field>
        <Field label="Reason" error={reasonError}>
          <Input value={exception.reason ?? ''} onChange={({ target }) => change({ reason: target.value })} />
        </Field>
        <Field label="Expires" optional>
          <Input
            type="datetime-local"
            max="9999-12-31T00:00"
            value={expiry}
            onChange={({ target }) =>
              change({ expires_at: target.value ? new Date(target.value).toISOString() : undefined })
            }
          />
        </Field>
      </div>
      <Button variant="ghost" size="sm" icon={X} aria-label="Remove exception" onClick={() => replace(undefined)} />
    </div>
  );
}

export function CallersCard(): ReactNode {
  const { draft, set, errorAt } = useEditor();
  const { keys = [], agents = [] } = draft.only ?? {};
  const keyOptions = useKeyOptions(keys);
  const setKeys = (next: string[]): void => set({ only: withOptions(draft.only, { keys: next }) });
  return (
    <Card title="Who and where" description="With no key or agent named, it covers every caller under its policy.">
      <div className="flex flex-col gap-4">
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Only these keys" error={errorAt('only')}>
            <Select
              value=""
              options={[{ value: '', label: 'Add a key…' }, ...keyOptions.filter(({ value }) => !keys.includes(value))]}
              onValueChange={(id) => setKeys([...keys, id])}
            />
            {keyOptions
              .filter(({ value }) => keys.includes(value))
              .map(({ value, label }) => (
                <Button
                  key={value}
                  size="sm"
                  icon={X}
                  aria-label={`Remove ${label}`}
                  className="max-w-full self-start"
                  onClick={() => setKeys(keys.filter((id) => id !== value))}
                >
                  <span className="truncate">{label}</span>
                </Button>
              ))}
          </Field>
          <Field label="Or these agents">
            <TagInput
              value={agents}
              onValueChange={(next) => set({ only: withOptions(draft.only, { agents: next }) })}
            />
          </Field>
          <Field label="Surface" error={errorAt('surface')}>
            <Select
              value={draft.surface ?? ''}
              options={surfaceOptions}
              onValueChange={(surface) => set({ surface: surface || undefined })}
            />
          </Field>
        </div>
        {draft.except?.map((exception, index) => (
          <ExceptionRow key={index} exception={exception} index={index} />
        ))}
        <Button
          size="sm"
          icon={Plus}
          className="self-start"
          onClick={() => set({ except: [...(draft.except ?? []), { reason: '' }] })}
        >
          Add exception
        </Button>
      </div>
    </Card>
  );
}
