'use client';

import { CalendarClock, Check } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Popover } from '@/components/ui/popover';
import { formatDateTime, MINUTE_MS, toLocalInput } from '@/lib/client/format-time';
import { rangePresets, type TimeRange, type TimeRangeState } from '@/lib/client/time-range';

function describe(range: TimeRange): string {
  if ('preset' in range) return rangePresets[range.preset].label;
  const [from, to] = [range.from, range.to].map((time) => time && formatDateTime(time));
  if (from && to) return `${from} – ${to}`;
  return from ? `Since ${from}` : `Until ${to}`;
}

function CustomRange({ state, onApply }: { state: TimeRangeState; onApply: (range: TimeRange) => void }): ReactNode {
  const [from, setFrom] = useState(() => (state.bounds.from ? toLocalInput(state.bounds.from) : ''));
  const [to, setTo] = useState(() => toLocalInput(state.bounds.to ?? Date.now()));
  const backwards = from !== '' && to !== '' && from > to;
  function apply(event: FormEvent): void {
    event.preventDefault();
    // The control names a minute, and all of that minute is meant.
    const end = to ? new Date(new Date(to).getTime() + MINUTE_MS - 1) : undefined;
    onApply({ from: from ? new Date(from) : undefined, to: end });
  }
  return (
    <form className="flex flex-col gap-2 border-t p-3" onSubmit={apply}>
      <Field label="From" optional>
        <Input type="datetime-local" value={from} onChange={(event) => setFrom(event.target.value)} />
      </Field>
      <Field label="To" optional error={backwards ? 'Choose a time after the start.' : undefined}>
        <Input type="datetime-local" value={to} onChange={(event) => setTo(event.target.value)} />
      </Field>
      <Button type="submit" disabled={backwards || (!from && !to)}>
        Apply range
      </Button>
    </form>
  );
}

export function TimeRangePicker({ state }: { state: TimeRangeState }): ReactNode {
  const [open, setOpen] = useState(false);
  const { range, presets } = state;
  function choose(chosen: TimeRange): void {
    state.setRange(chosen);
    setOpen(false);
  }
  return (
    <Popover
      label="Time range"
      align="end"
      open={open}
      onOpenChange={setOpen}
      className="w-64 p-0"
      trigger={<Button icon={CalendarClock}>{describe(range)}</Button>}
    >
      <div className="flex flex-col p-1">
        {presets.map((preset) => (
          <Button
            key={preset}
            variant="ghost"
            className="justify-between px-2 font-normal text-fg"
            onClick={() => choose({ preset })}
          >
            {rangePresets[preset].label}
            {'preset' in range && range.preset === preset && <Check aria-hidden className="size-3.5" />}
          </Button>
        ))}
      </div>
      <CustomRange state={state} onApply={choose} />
    </Popover>
  );
}
