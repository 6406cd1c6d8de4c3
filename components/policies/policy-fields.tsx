'use client';

import type { ReactNode } from 'react';
import { verdictOptions } from '@/components/shared/verdict-badge';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Switch } from '@/components/ui/switch';
import { fieldError } from '@/lib/client/request-error';
import type { PolicySpec } from '@/lib/contracts/policies';

interface PolicyFieldsProps {
  value: PolicySpec;
  onChange: (value: PolicySpec) => void;
  error: Error | null;
}

export function PolicyFields({ value, onChange, error }: PolicyFieldsProps): ReactNode {
  const set = (change: Partial<PolicySpec>): void => onChange({ ...value, ...change });
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Name" error={fieldError(error, 'name')}>
        <Input required maxLength={200} value={value.name} onChange={({ target }) => set({ name: target.value })} />
      </Field>
      <Field label="When no rule matches" hint="Deny makes the policy an allow list.">
        <Select
          value={value.default_verdict}
          options={verdictOptions}
          onValueChange={(default_verdict) => set({ default_verdict })}
        />
      </Field>
      <Switch
        label="Shadow mode"
        hint="Its rules only record what they would have done."
        checked={value.shadow_mode}
        onCheckedChange={(shadow_mode) => set({ shadow_mode })}
      />
      {!value.is_default && (
        <Switch
          label="Inherit the default policy"
          hint="Its keys are judged by the default policy too."
          checked={value.inherit_default}
          onCheckedChange={(inherit_default) => set({ inherit_default })}
        />
      )}
    </div>
  );
}
