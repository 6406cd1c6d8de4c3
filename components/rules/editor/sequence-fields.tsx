'use client';

import { ArrowDown, ArrowUp, GripVertical, ListFilter, Plus, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { NumberInput } from '@/components/ui/number-input';
import { replaced } from '@/lib/client/form-values';
import { LIMITS } from '@/lib/contracts/limits';
import { type Conditions, hasConditions, type SequenceSpec, type SequenceStep } from '@/lib/engine/model/rule-types';
import { ConditionFields } from './condition-fields';
import { TOOL_NAMES_LIST, useEditor } from './context';
import { CountingFields } from './counting-fields';
import { MatchingTools } from './matching-tools';

interface StepConditionsProps {
  step: SequenceStep;
  index: number;
  onChange: (fields: Conditions) => void;
}

/** Most steps name only a tool, so the rest stays folded away until it is wanted. */
function StepConditions({ step, index, onChange }: StepConditionsProps): ReactNode {
  const [isWanted, setWanted] = useState(false);
  return (
    <div className="flex flex-col gap-4 px-3 pb-3">
      {isWanted || hasConditions(step) ? (
        <ConditionFields conditions={step} field={`sequence.steps[${index}].`} onChange={onChange} />
      ) : (
        <Button size="sm" variant="ghost" icon={ListFilter} className="self-start" onClick={() => setWanted(true)}>
          Narrow by effects or arguments
        </Button>
      )}
    </div>
  );
}

export function SequenceFields({ sequence }: { sequence: SequenceSpec }): ReactNode {
  const { set, errorAt } = useEditor();
  const { steps } = sequence;
  const list = useRef<HTMLOListElement>(null);
  const dragged = useRef<number>(undefined);
  const setSteps = (next: SequenceStep[]): void => set({ sequence: { ...sequence, steps: next } });

  function move(from: number | undefined, to: number): void {
    const step = from === undefined ? undefined : steps[from];
    if (from === undefined || !step) return;
    setSteps(steps.toSpliced(from, 1).toSpliced(to, 0, step));
    list.current?.children[to]?.querySelector('input')?.focus();
  }

  return (
    <div className="flex flex-col gap-4">
      <ol ref={list} className="flex flex-col gap-2">
        {steps.map((step, index) => {
          const name = `Step ${index + 1}`;
          const change = (fields: Partial<SequenceStep>): void =>
            setSteps(replaced(steps, index, { ...step, ...fields }));
          return (
            <li
              key={index}
              aria-label={name}
              className="rounded-lg border bg-canvas/60"
              onDragOver={(event) => event.preventDefault()}
              onDrop={() => move(dragged.current, index)}
            >
              <div
                draggable
                className="flex cursor-grab items-center gap-1 border-b py-1 pr-1 pl-2"
                onDragStart={() => (dragged.current = index)}
                onDragEnd={() => (dragged.current = undefined)}
              >
                <GripVertical aria-hidden className="size-3.5 text-fg-muted" />
                <span className="flex-1 text-xs font-medium">
                  {name}
                  {index === steps.length - 1 && <span className="font-normal text-fg-muted"> · gets the verdict</span>}
                </span>
                <Button
                  variant="ghost"
                  size="sm"
                  icon={ArrowUp}
                  aria-label="Move up"
                  disabled={index === 0}
                  onClick={() => move(index, index - 1)}
                />
                <Button
                  variant="ghost"
                  size="sm"
                  icon={ArrowDown}
                  aria-label="Move down"
                  disabled={index === steps.length - 1}
                  onClick={() => move(index, index + 1)}
                />
                <Button
                  variant="ghost"
                  size="sm"
                  icon={X}
                  aria-label="Remove step"
                  disabled={steps.length === 1}
                  onClick={() => setSteps(replaced(steps, index, undefined))}
                />
              </div>
              <div className="flex flex-wrap items-start gap-3 p-3">
                <Field
                  label="Tool"
                  className="flex-1 basis-48"
                  hint={step.match && <MatchingTools globs={[step.match]} />}
                  error={errorAt(`sequence.steps[${index}].match`)}
                >
                  <Input
                    mono
                    placeholder="crm.*"
                    list={TOOL_NAMES_LIST}
                    value={step.match ?? ''}
                    onChange={({ target }) => change({ match: target.value })}
                  />
                </Field>
                <Field label="At least" className="w-24" error={errorAt(`sequence.steps[${index}].min_count`)}>
                  <NumberInput
                    min={1}
                    step={1}
                    placeholder="1"
                    value={step.min_count}
                    onValueChange={(min_count) => change({ min_count })}
                  />
                </Field>
                <div className="flex flex-wrap gap-x-4 gap-y-2 sm:pt-8">
                  <Checkbox
                    label="Egress only"
                    checked={Boolean(step.egress)}
                    onCheckedChange={(on) => change({ egress: on || undefined })}
                  />
                  <Checkbox
                    label="To a new destination"
                    checked={step.egress === 'new'}
                    onCheckedChange={(on) => change({ egress: on ? 'new' : true })}
                  />
                </div>
              </div>
              <StepConditions step={step} index={index} onChange={change} />
            </li>
          );
        })}
      </ol>
      <Button
        size="sm"
        icon={Plus}
        className="self-start"
        disabled={steps.length >= LIMITS.sequenceSteps}
        onClick={() => setSteps([...steps, { match: '' }])}
      >
        Add step
      </Button>
      <div className="grid gap-4 sm:grid-cols-2">
        <CountingFields block="sequence" />
      </div>
    </div>
  );
}
