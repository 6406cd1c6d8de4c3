'use client';

import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { NumberInput } from '@/components/ui/number-input';
import { TagInput } from '@/components/ui/tag-input';
import { withOptions } from '@/lib/client/form-values';
import { useEditor } from './context';
import { CountingFields } from './counting-fields';
import { SequenceFields } from './sequence-fields';

/** The fields of whichever kind the rule is. */
export function BlockFields(): ReactNode {
  const { draft, set, errorAt, tools } = useEditor();
  const { egress, sequence, rate_limit, cap_cost, max_depth, after_reading } = draft;
  if (sequence) return <SequenceFields sequence={sequence} />;
  const limit = (
    label: string,
    block: 'rate_limit' | 'cap_cost' | 'max_depth',
    name: string,
    value: number,
  ): ReactNode => (
    <Field label={label} hint="May be reached, but not passed." error={errorAt(`${block}.${name}`)}>
      <NumberInput
        min={0}
        value={value}
        onValueChange={(next) => set({ [block]: { ...draft[block], [name]: next } })}
      />
    </Field>
  );
  if (egress)
    return (
      <div className="flex flex-col gap-4">
        <Field
          label="Goes to any of"
          hint="Hosts, globs, addresses and CIDR ranges. * is all egress."
          error={errorAt('egress.deny')}
        >
          <TagInput
            placeholder="old.example.com"
            value={egress.deny ?? []}
            onValueChange={(deny) => set({ egress: withOptions(egress, { deny }) ?? {} })}
          />
        </Field>
        <Field
          label="Or goes anywhere but"
          hint="An allow list. An unknown destination is outside it."
          error={errorAt('egress.allow')}
        >
          <TagInput
            placeholder="*.example.com, 10.0.0.0/8"
            value={egress.allow ?? []}
            onValueChange={(allow) => set({ egress: withOptions(egress, { allow }) ?? {} })}
          />
        </Field>
        <Checkbox
          label="Only if the destination is new to this workspace"
          hint="Each host that a call was let through to joins the allow list, which may be empty."
          checked={egress.new === true}
          onCheckedChange={(on) => set({ egress: withOptions(egress, { new: on || undefined }) ?? {} })}
        />
      </div>
    );
  if (after_reading)
    return (
      <Field label="Data classes" hint="A tool's class is set in the registry." error={errorAt('after_reading')}>
        <TagInput
          value={after_reading.data_classes}
          suggestions={[...new Set(tools.flatMap(({ data_classification }) => data_classification ?? []))]}
          onValueChange={(data_classes) => set({ after_reading: { data_classes } })}
        />
      </Field>
    );
  if (!rate_limit && !cap_cost && !max_depth) return null;
  return (
    <div className="grid gap-4 sm:grid-cols-[2fr_3fr_2fr]">
      {rate_limit && limit('Calls', 'rate_limit', 'max_calls', rate_limit.max_calls)}
      {cap_cost && limit('US dollars', 'cap_cost', 'max_usd', cap_cost.max_usd)}
      {max_depth ? (
        limit('Turns in a run', 'max_depth', 'turns', max_depth.turns)
      ) : (
        <CountingFields block={rate_limit ? 'rate_limit' : 'cap_cost'} />
      )}
    </div>
  );
}
