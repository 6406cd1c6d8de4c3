'use client';

import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import { cn } from '@/components/ui/cn';
import { toneFill } from '@/components/ui/tone';
import { formatJson } from '@/lib/client/format';
import { inStoredOrder } from '@/lib/contracts/patch';

const CONTEXT_LINES = 4;
const lineClasses: Record<string, string> = { '+': toneFill.success, '-': toneFill.danger };

function asLines(value: unknown): string {
  if (value === undefined || value === null) return '';
  return `${typeof value === 'string' ? value.replace(/\n$/, '') : formatJson(inStoredOrder(value))}\n`;
}

/** Strings are compared as text, anything else as indented JSON. */
export function DiffView({ before, after, label }: { before: unknown; after: unknown; label: string }): ReactNode {
  const { hunks } = useMemo(
    () => structuredPatch('', '', asLines(before), asLines(after), '', '', { context: CONTEXT_LINES }),
    [before, after],
  );
  if (hunks.length === 0) return <p className="text-fg-muted">No changes.</p>;
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="max-h-96 divide-y divide-dashed overflow-auto rounded-lg border bg-canvas font-mono text-xs/5"
    >
      {hunks.map((hunk) => (
        <div key={hunk.oldStart} className="py-1.5">
          {hunk.lines.map((line, index) => (
            <div key={index} className={cn('flex px-3', lineClasses[line.charAt(0)])}>
              <span className="w-4 shrink-0 whitespace-pre select-none">{line.charAt(0)}</span>
              <span className="min-w-0 wrap-anywhere whitespace-pre-wrap">{line.slice(1)}</span>
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}
