import { Workflow, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { plural } from '@/lib/client/format';
import { links } from '@/lib/client/links';
import type { LogEvent } from '@/lib/contracts/event';
import { LIMITS } from '@/lib/contracts/limits';
import { draftSequence } from './draft-sequence';

export function SelectionBar({ calls, onClear }: { calls: readonly LogEvent[]; onClear: () => void }): ReactNode {
  const draft = draftSequence(calls);
  const steps = draft.sequence.steps.length;
  return (
    <div
      role="region"
      aria-label="Selected calls"
      className="fixed inset-x-3 bottom-4 z-30 mx-auto flex w-fit animate-appear flex-wrap items-center justify-center gap-2 rounded-xl border bg-raised py-2 pr-2 pl-4 shadow-overlay"
    >
      <p role="status" className="mr-1">
        {plural(calls.length, 'call')}, {plural(steps, 'step')}
      </p>
      {steps > LIMITS.sequenceSteps ? (
        <p className="text-danger">A sequence has at most {LIMITS.sequenceSteps} steps.</p>
      ) : (
        <PermissionButton permission="policies:write" variant="primary" icon={Workflow} href={links.draftRule(draft)}>
          Draft a sequence rule
        </PermissionButton>
      )}
      <Button variant="ghost" icon={X} aria-label="Clear the selection" onClick={onClear} />
    </div>
  );
}
