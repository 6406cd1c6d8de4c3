'use client';

import { type ReactNode, useId } from 'react';
import { keyLabel } from '@/components/keys/key-label';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useApi } from '@/lib/client/hooks';
import { useWholeList } from '@/lib/client/use-whole-list';
import { keyEndpoints } from '@/lib/contracts/keys';
import { runEndpoints } from '@/lib/contracts/runs';
import { toolEndpoints } from '@/lib/contracts/tools';

interface TargetProps {
  value: string;
  onValueChange: (value: string) => void;
}

function KeyPicker(props: TargetProps): ReactNode {
  const { data, error } = useWholeList(keyEndpoints.list, { query: { status: 'active' } });
  const options = (data?.items ?? [])
    .map((key) => ({ value: key.id, label: keyLabel(key) + (key.frozen ? ': frozen' : '') }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <Field label="Key" error={error?.message} hint="Keys that it replaced, or that replace it, are frozen with it.">
      <Select required options={[{ value: '', label: data ? 'Choose a key' : 'Loading…' }, ...options]} {...props} />
    </Field>
  );
}

const LABELS = { run: 'Id of the run', user: 'Id of the user', tool: 'Tool' };
type Named = keyof typeof LABELS;

/** These are typed, since they may not have been seen yet. */
function NameField({ target, value, onValueChange }: TargetProps & { target: Named }): ReactNode {
  const listId = useId();
  const tools = useApi(toolEndpoints.list, target === 'tool' ? { query: { limit: 200 } } : null).data?.items;
  const runs = useApi(runEndpoints.list, target === 'tool' ? null : { query: { limit: 20 } }).data?.items;
  const names = tools?.map(({ tool_id }) => tool_id) ?? [
    ...new Set(runs?.flatMap((run) => (target === 'run' ? run.run_id : (run.user_id ?? [])))),
  ];
  return (
    <>
      <Field label={LABELS[target]}>
        <Input mono required list={listId} value={value} onChange={(event) => onValueChange(event.target.value)} />
      </Field>
      <datalist id={listId}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

export function FreezeTargetField({ target, ...props }: TargetProps & { target: Named | 'key' }): ReactNode {
  return target === 'key' ? <KeyPicker {...props} /> : <NameField target={target} {...props} />;
}
