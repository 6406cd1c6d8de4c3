'use client';

import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import { useCan } from '@/lib/client/account';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { type Settings, settingsEndpoints, weakenings } from '@/lib/contracts/settings';

const UNKNOWN_TOOLS = [
  { value: 'deny', label: 'Deny' },
  { value: 'pending_approval', label: 'Hold for approval' },
  { value: 'allow', label: 'Allow' },
] as const;

export function SettingsForm({ saved }: { saved: Settings }): ReactNode {
  const can = useCan();
  const confirm = useConfirm();
  const [edits, setEdits] = useState<Partial<Settings>>({});
  const save = useApiMutation(settingsEndpoints.update, {
    success: 'Settings saved',
    inlineField: 'trusted_destinations',
  });
  const draft = { ...saved, ...edits };
  const dirty = JSON.stringify(draft) !== JSON.stringify(saved);
  useUnsavedGuard(dirty);
  const set = (changed: Partial<Settings>): void => setEdits({ ...edits, ...changed });
  const timeZones = [...new Set(['UTC', saved.timezone, ...Intl.supportedValuesOf('timeZone')])];

  async function submit(): Promise<void> {
    const description = weakenings(saved, draft).join(' ');
    const question = { title: 'Weaken a protection?', description, confirmLabel: 'Save anyway', destructive: true };
    if (!description || (await confirm(question))) save.mutate({ body: edits }, { onSuccess: () => setEdits({}) });
  }

  const footer = (
    <>
      {dirty && <Button onClick={() => setEdits({})}>Discard</Button>}
      <PermissionButton
        permission="settings:write"
        type="submit"
        variant="primary"
        disabled={!dirty}
        loading={save.isPending}
      >
        Save settings
      </PermissionButton>
    </>
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <Card title="Firewall" footer={footer}>
        <fieldset disabled={!can('settings:write')} className="grid max-w-3xl min-w-0 gap-5 sm:grid-cols-2">
          <Field label="Unknown tools" hint="What happens to a call of a tool that is not registered.">
            <Select
              value={draft.unknown_tools}
              options={UNKNOWN_TOOLS}
              onValueChange={(unknown_tools) => set({ unknown_tools })}
            />
          </Field>
          <Field label="Time zone" hint="Anomaly baselines follow its days and hours.">
            <Select
              value={draft.timezone}
              options={timeZones.map((value) => ({ value, label: value.replaceAll('_', ' ') }))}
              onValueChange={(timezone) => set({ timezone })}
            />
          </Field>
          <Field
            label="Trusted destinations"
            className="sm:col-span-2"
            hint="Hosts and addresses that provenance rules never treat as planted by untrusted content."
            error={fieldError(save.error, 'trusted_destinations')}
          >
            <TagInput
              value={draft.trusted_destinations}
              placeholder="*.example.com, billing@example.com"
              onValueChange={(trusted_destinations) => set({ trusted_destinations })}
            />
          </Field>
          <Field label="Days to keep arguments" hint="A tool’s own retention policy outranks this.">
            <Input
              type="number"
              required
              min={1}
              value={draft.payload_retention_days || ''}
              onChange={({ target }) => set({ payload_retention_days: Number(target.value) })}
            />
          </Field>
          <Field label="Days to keep decisions" hint="Leave it empty to keep them for good.">
            <Input
              type="number"
              min={1}
              placeholder="For good"
              value={draft.event_retention_days ?? ''}
              onChange={({ target }) => set({ event_retention_days: target.value ? Number(target.value) : null })}
            />
          </Field>
        </fieldset>
      </Card>
    </form>
  );
}
