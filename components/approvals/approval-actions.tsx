'use client';

import { Ban, Check, Ellipsis, MessageCircleQuestion, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, type ButtonProps } from '@/components/ui/button';
import { useApiMutation } from '@/lib/client/hooks';
import { useHotkey } from '@/lib/client/use-hotkey';
import { type ApprovalDetail, approvalEndpoints } from '@/lib/contracts/approvals';
import { isOpen } from './approval-state';
import { type Intent, RulingDialog } from './ruling-dialog';

/** A key only opens a dialog, so that a stray keystroke never approves anything. */
export function ApprovalActions({ approval }: { approval: ApprovalDetail }): ReactNode {
  const { id, cannot_approve, cannot_decide, allow_edit } = approval;
  const [intent, setIntent] = useState<Intent>();
  const approve = useApiMutation(approvalEndpoints.decide, { success: 'Approved' });
  const refusals: Record<Intent, string | null> = {
    approve: cannot_approve,
    edit: cannot_approve ?? (allow_edit ? null : 'A rule or the tool forbids editing this call.'),
    reject: cannot_decide,
    clarify: cannot_decide,
  };
  const open = (wanted: Intent) => () => isOpen(approval) && refusals[wanted] === null && setIntent(wanted);
  const opens = (wanted: Intent, key: string): ButtonProps => ({
    disabled: refusals[wanted] !== null || approve.isPending,
    'aria-keyshortcuts': key,
    onClick: open(wanted),
  });
  useHotkey('a', open('approve'));
  useHotkey('e', open('edit'));
  useHotkey('r', open('reject'));
  useHotkey('q', open('clarify'));

  const buttons = (
    <div className="sticky bottom-0 flex flex-wrap items-center gap-2 border-t bg-surface px-4 py-3 max-sm:*:h-10">
      {refusals.edit && <p className="h-auto! basis-full text-xs text-fg-muted">{refusals.edit}</p>}
      <Button icon={Ban} className="max-sm:flex-1" {...opens('reject', 'r')}>
        Reject
      </Button>
      <Button icon={MessageCircleQuestion} className="max-sm:flex-1" {...opens('clarify', 'q')}>
        Ask
      </Button>
      <Button icon={Pencil} className="max-sm:flex-1 sm:mr-auto" {...opens('edit', 'e')}>
        Edit
      </Button>
      <div className="flex gap-2 max-sm:basis-full max-sm:*:h-10">
        <Button icon={Ellipsis} aria-label="Approve with options" {...opens('approve', 'a')} />
        <Button
          variant="primary"
          icon={Check}
          className="flex-1"
          disabled={cannot_approve !== null}
          loading={approve.isPending}
          onClick={() => approve.mutate({ params: { id }, body: { decision: 'approve' } })}
        >
          Approve
        </Button>
      </div>
    </div>
  );
  // The dialog outlives the buttons, so that it can say who was quicker.
  return (
    <>
      {isOpen(approval) && buttons}
      {intent && <RulingDialog approval={approval} intent={intent} onClose={() => setIntent(undefined)} />}
    </>
  );
}
