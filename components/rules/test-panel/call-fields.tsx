'use client';

import { Plus, SlidersHorizontal, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { NumberInput } from '@/components/ui/number-input';
import { Textarea } from '@/components/ui/textarea';
import { replaced } from '@/lib/client/form-values';
import { TOOL_NAMES_LIST } from '../editor/context';
import type { SampleArgument, SampleCall } from './sample-calls';

interface CallFieldsProps {
  call: SampleCall;
  onChange: (call: SampleCall | undefined) => void;
}

export function CallFields({ call, onChange }: CallFieldsProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const set = (change: Partial<SampleCall>): void => onChange({ ...call, ...change });
  const setArgument = (index: number, argument: SampleArgument | undefined): void =>
    set({ arguments: replaced(call.arguments, index, argument) });
  const text = (label: string, name: 'destination' | 'run_id' | 'agent_id'): ReactNode => (
    <Field label={label} className={name === 'destination' ? 'col-span-2' : undefined}>
      <Input mono value={call[name] ?? ''} onChange={({ target }) => set({ [name]: target.value || undefined })} />
    </Field>
  );
  const extras = [
    call.destination && `to ${call.destination}`,
    call.after_seconds && `${call.after_seconds} s later`,
    call.cost_usd && `costs $${call.cost_usd}`,
    call.output && 'returns text',
  ].filter(Boolean);
  return (
    <>
      <div className="flex items-center gap-1.5">
        <Input
          mono
          aria-label="Tool name"
          placeholder="Tool name"
          list={TOOL_NAMES_LIST}
          value={call.tool_name}
          onChange={({ target }) => set({ tool_name: target.value })}
        />
        <span aria-hidden className="text-fg-muted">
          ×
        </span>
        <NumberInput
          aria-label="Times"
          className="w-16 shrink-0"
          min={1}
          step={1}
          placeholder="1"
          value={call.repeat}
          onValueChange={(repeat) => set({ repeat })}
        />
        <Button variant="ghost" size="sm" icon={X} aria-label="Remove call" onClick={() => onChange(undefined)} />
      </div>
      {call.arguments.map((argument, index) => (
        <div key={index} className="flex items-center gap-1.5">
          <Input
            mono
            aria-label="Argument name"
            placeholder="name"
            className="w-24 shrink-0"
            value={argument.name}
            onChange={({ target }) => setArgument(index, { ...argument, name: target.value })}
          />
          <Input
            mono
            aria-label="Argument value"
            placeholder='text, 7 or ["a"]'
            value={argument.value}
            onChange={({ target }) => setArgument(index, { ...argument, value: target.value })}
          />
          <Button
            variant="ghost"
            size="sm"
            icon={X}
            aria-label="Remove argument"
            onClick={() => setArgument(index, undefined)}
          />
        </div>
      ))}
      <div className="-ml-2 flex items-center">
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          onClick={() => set({ arguments: [...call.arguments, { name: '', value: '' }] })}
        >
          Argument
        </Button>
        <Button
          variant="ghost"
          size="sm"
          icon={SlidersHorizontal}
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          More
        </Button>
        {!expanded && <span className="truncate text-xs text-fg-muted">{extras.join(', ')}</span>}
      </div>
      {expanded && (
        <div className="grid grid-cols-2 gap-2 text-xs">
          {text('Destination', 'destination')}
          <Field label="Seconds later">
            <NumberInput min={0} value={call.after_seconds} onValueChange={(after_seconds) => set({ after_seconds })} />
          </Field>
          <Field label="Cost in dollars">
            <NumberInput min={0} value={call.cost_usd} onValueChange={(cost_usd) => set({ cost_usd })} />
          </Field>
          {text('In another run', 'run_id')}
          {text('As agent', 'agent_id')}
          <Field label="What it returns" className="col-span-2">
            <Textarea rows={2} value={call.output ?? ''} onChange={({ target }) => set({ output: target.value })} />
          </Field>
        </div>
      )}
    </>
  );
}
