'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { NumberInput } from '@/components/ui/number-input';
import { Select } from '@/components/ui/select';
import { Switch } from '@/components/ui/switch';
import { Textarea } from '@/components/ui/textarea';
import type { PolicyView } from '@/lib/contracts/policies';
import { CallersCard } from './callers-card';
import { useEditor } from './context';
import { ThenCard } from './then-card';
import { WhenCard } from './when-card';

export function Builder({
  policies,
  policyId,
  readOnly,
}: {
  policies: PolicyView[];
  policyId: string;
  readOnly: boolean;
}): ReactNode {
  const { draft, set, errorAt } = useEditor();
  return (
    <fieldset disabled={readOnly} className="flex min-w-0 flex-col gap-4">
      <Card>
        <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
          <Field label="Name" error={errorAt('label')}>
            <Input value={draft.label} maxLength={200} onChange={({ target }) => set({ label: target.value })} />
          </Field>
          <Field label="Policy">
            <Select
              value={policyId}
              options={policies.map(({ id, name }) => ({ value: id, label: name }))}
              onValueChange={(policy_id) => set({ policy_id })}
            />
          </Field>
        </div>
      </Card>
      <WhenCard />
      <ThenCard />
      <CallersCard />
      <Card title="Details">
        <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
          <Field
            label="Notes"
            optional
            hint={draft.preset && 'A preset’s notes do not follow your edits.'}
            error={errorAt('notes')}
          >
            <Textarea
              placeholder="Why this rule exists"
              value={draft.notes ?? ''}
              onChange={({ target }) => set({ notes: target.value || undefined })}
            />
          </Field>
          <div className="flex flex-col gap-3">
            <Field label="Priority" hint="Lower runs first." error={errorAt('priority')}>
              <NumberInput step={1} value={draft.priority} onValueChange={(priority) => set({ priority })} />
            </Field>
            <Switch label="Enabled" checked={draft.enabled} onCheckedChange={(enabled) => set({ enabled })} />
          </div>
        </div>
      </Card>
    </fieldset>
  );
}
