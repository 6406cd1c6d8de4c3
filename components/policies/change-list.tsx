'use client';

import { ShieldOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DiffView } from '@/components/shared/diff-view';
import { Badge } from '@/components/ui/badge';
import type { PolicyChange } from '@/lib/contracts/policies';

const VERBS: Record<string, string> = { create: 'Adds', update: 'Changes', delete: 'Removes' };

function Change({ change, startsOpen }: { change: PolicyChange; startsOpen: boolean }): ReactNode {
  const { action, resource, name, before, after, weakens } = change;
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="cursor-pointer py-0.5 wrap-anywhere marker:text-fg-muted">
        {VERBS[action]} the {resource} <span className="mr-1 font-medium">{name}</span>{' '}
        {weakens && (
          <Badge tone="warning" icon={ShieldOff}>
            Weakens protection
          </Badge>
        )}
      </summary>
      <div className="py-1.5">{open && <DiffView label={`Changes to ${name}`} before={before} after={after} />}</div>
    </details>
  );
}

export function ChangeList({ changes, expanded = false }: { changes: PolicyChange[]; expanded?: boolean }): ReactNode {
  return (
    <div>
      {changes.map((change, index) => (
        <Change key={index} change={change} startsOpen={expanded} />
      ))}
    </div>
  );
}
