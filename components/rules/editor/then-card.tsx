'use client';

import type { ReactNode } from 'react';
import { verdictOptions } from '@/components/shared/verdict-badge';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/checkbox';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { Switch } from '@/components/ui/switch';
import { isBudget } from '@/lib/contracts/rule-spec';
import type { Verdict } from '@/lib/engine/model/verdict';
import { ApprovalFields } from '../approval-fields';
import { useEditor } from './context';
import { LimitFields } from './limit-fields';
import { SanitizeFields } from './sanitize-fields';

const HINTS: Record<Verdict, string> = {
  allow: "An exception: skips this policy's later per-call rules. It never hides a chain, a budget or a missing scope.",
  audit: 'The call runs, and is marked in the log.',
  sanitize: 'The call runs with changed arguments.',
  pending_approval: 'The call waits for a person.',
  deny: 'The call does not run, and the agent is told why.',
};

export function ThenCard(): ReactNode {
  const { draft, set, errorAt } = useEditor();
  const { verdict } = draft;
  return (
    <Card title="Then">
      <div className="flex flex-col gap-4">
        <div className="flex flex-col gap-1.5">
          <SegmentedControl
            label="Verdict"
            value={verdict}
            options={verdictOptions}
            onValueChange={(next) => set({ verdict: next })}
          />
          <p className="text-xs text-fg-muted">{HINTS[verdict]}</p>
        </div>
        {isBudget(draft) && <LimitFields />}
        {verdict === 'pending_approval' && (
          <>
            <ApprovalFields value={draft.approval} onChange={(approval) => set({ approval })} errorAt={errorAt} />
            <Checkbox
              label="Also redact the arguments"
              checked={draft.sanitize !== undefined}
              onCheckedChange={(on) => set({ sanitize: on ? {} : undefined })}
            />
          </>
        )}
        {(draft.sanitize || (verdict === 'sanitize' && !draft.on_limit)) && <SanitizeFields />}
        <Switch
          label="Shadow mode"
          hint="Only records what it would have done."
          checked={draft.shadow_mode}
          onCheckedChange={(shadow_mode) => set({ shadow_mode })}
        />
      </div>
    </Card>
  );
}
