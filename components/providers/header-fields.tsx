'use client';

import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { fieldError } from '@/lib/client/request-error';
import { KEPT_VALUE } from '@/lib/contracts/secret-headers';

export interface HeaderDraft {
  name: string;
  value: string;
  /** Its value is on the server, and stays unless another is typed. */
  isStored?: boolean;
}

export const toHeaders = (drafts: HeaderDraft[]): Record<string, string> =>
  Object.fromEntries(drafts.map(({ name, value, isStored }) => [name.trim(), value || (isStored ? KEPT_VALUE : '')]));

interface HeaderFieldsProps {
  headers: HeaderDraft[];
  onChange: (headers: HeaderDraft[]) => void;
  error: Error | null;
}

export function HeaderFields({ headers, onChange, error }: HeaderFieldsProps): ReactNode {
  return (
    <fieldset className="flex flex-col gap-3">
      <legend className="font-medium">Extra headers</legend>
      <p className="text-xs text-fg-muted">Sent with every request, such as a gateway&apos;s key. Stored encrypted.</p>
      {headers.map((header, at) => {
        const set = (change: Partial<HeaderDraft>): void => onChange(headers.with(at, { ...header, ...change }));
        return (
          <div key={at} className="grid grid-cols-[1fr_1fr_auto] items-start gap-2">
            <Field label="Header">
              <Input
                mono
                required
                readOnly={header.isStored}
                value={header.name}
                placeholder="X-Gateway-Key"
                onChange={({ target }) => set({ name: target.value })}
              />
            </Field>
            <Field label="Value" error={fieldError(error, `headers.${header.name.trim()}`)}>
              <Input
                mono
                type="password"
                autoComplete="new-password"
                required={!header.isStored}
                value={header.value}
                placeholder={header.isStored ? 'Unchanged' : undefined}
                onChange={({ target }) => set({ value: target.value })}
              />
            </Field>
            <Button
              variant="ghost"
              icon={X}
              aria-label={`Remove header ${at + 1}`}
              className="mt-6.5"
              onClick={() => onChange(headers.toSpliced(at, 1))}
            />
          </div>
        );
      })}
      <Button
        size="sm"
        icon={Plus}
        className="self-start"
        onClick={() => onChange([...headers, { name: '', value: '' }])}
      >
        Add a header
      </Button>
    </fieldset>
  );
}
