'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import { useCan } from '@/lib/client/account';
import type { Settings } from '@/lib/contracts/settings';
import { useSettingsDraft } from './use-settings-draft';

const UNKNOWN_TOOLS = [
  { value: 'deny', label: 'Deny' },
  { value: 'pending_approval', label: 'Hold for approval' },
  { value: 'allow', label: 'Allow' },
] as const;

export function SettingsForm({ saved }: { saved: Settings }): ReactNode {
  const can = useCan();
  const { draft, set, errorAt, onSubmit, footer } = useSettingsDraft(saved, 'Save settings');
  const timeZones = [...new Set(['UTC', saved.timezone, ...Intl.supportedValuesOf('timeZone')])];
  return (
    <form onSubmit={onSubmit}>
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
            error={errorAt('trusted_destinations')}
          >
            <TagInput
              value={draft.trusted_destinations}
              placeholder="*.example.com, billing@example.com"
              onValueChange={(trusted_destinations) => set({ trusted_destinations })}
            />
          </Field>
          <Field
            label="Days to keep arguments"
            hint="A tool’s own retention policy outranks this."
            error={errorAt('payload_retention_days')}
          >
            <Input
              type="number"
              required
              min={1}
              value={draft.payload_retention_days || ''}
              onChange={({ target }) => set({ payload_retention_days: Number(target.value) })}
            />
          </Field>
          <Field
            label="Days to keep decisions"
            hint="Leave it empty to keep them for good."
            error={errorAt('event_retention_days')}
          >
            <Input
              type="number"
              min={1}
              placeholder="For good"
              value={draft.event_retention_days ?? ''}
              onChange={({ target }) => set({ event_retention_days: target.value ? Number(target.value) : null })}
            />
          </Field>
          <Field
            label="Days to keep the audit log"
            hint="Who changed what. It is kept at least as long as decisions; leave it empty to keep it for good."
            error={errorAt('audit_retention_days')}
          >
            <Input
              type="number"
              min={draft.event_retention_days ?? 1}
              placeholder="For good"
              value={draft.audit_retention_days ?? ''}
              onChange={({ target }) => set({ audit_retention_days: target.value ? Number(target.value) : null })}
            />
          </Field>
        </fieldset>
      </Card>
    </form>
  );
}
