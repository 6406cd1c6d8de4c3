'use client';

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Field } from '@/components/ui/field';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { TagInput } from '@/components/ui/tag-input';
import { BlockFields } from './block-fields';
import { ConditionFields } from './condition-fields';
import { useEditor } from './context';
import { type Kind, kindOf } from './draft';
import { MatchingTools } from './matching-tools';

const KINDS: { value: Kind; label: string; hint: string }[] = [
  { value: 'call', label: 'One call', hint: 'Judges each call by its tool, its arguments and what it would do.' },
  { value: 'egress', label: 'Egress', hint: 'Judges a call by where it goes.' },
  {
    value: 'sequence',
    label: 'Sequence',
    hint: 'Matches the call that completes these steps in order. Other calls may come between.',
  },
  { value: 'rate_limit', label: 'Rate limit', hint: 'Counts the calls that were let through.' },
  { value: 'cap_cost', label: 'Cost cap', hint: 'Adds up cost. With no tools named, model calls count too.' },
  { value: 'max_depth', label: 'Loop depth', hint: "Counts the turns of an agent's loop." },
  {
    value: 'provenance',
    label: 'Provenance',
    hint: 'Matches an action whose target appears only in the free text of an earlier result.',
  },
  {
    value: 'after_reading',
    label: 'After reading',
    hint: 'Matches egress once the run has used a tool of one of these data classes.',
  },
];

export function WhenCard(): ReactNode {
  const { draft, set, setKind, errorAt, tools } = useEditor();
  const kind = kindOf(draft);
  const globs = [draft.tool_name_glob ?? []].flat();
  return (
    <Card title="When">
      <div className="flex flex-col gap-4">
        <div className="flex flex-col gap-1.5">
          <SegmentedControl
            label="Kind of rule"
            className="grid w-full grid-cols-2 sm:grid-cols-4"
            value={kind}
            options={KINDS}
            onValueChange={setKind}
          />
          <p className="text-xs text-fg-muted">{KINDS.find(({ value }) => value === kind)?.hint}</p>
        </div>
        <BlockFields key={kind} />
        <Field
          label={kind === 'sequence' ? 'Tools of the last call' : 'Tools'}
          optional
          error={errorAt('tool_name_glob')}
          hint={
            globs.length > 0 ? (
              <MatchingTools globs={globs} exact={draft.verdict === 'allow'} />
            ) : (
              'Every tool when empty. Globs take * and ?.'
            )
          }
        >
          <TagInput
            placeholder="shell.*, *.export"
            value={globs}
            suggestions={tools.map(({ tool_id }) => tool_id)}
            onValueChange={(next) => set({ tool_name_glob: next.length > 1 ? next : next[0] })}
          />
        </Field>
        <ConditionFields conditions={draft} field="" allows={draft.verdict === 'allow'} onChange={set} />
      </div>
    </Card>
  );
}
