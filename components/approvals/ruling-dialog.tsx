'use client';

import { type ReactNode, useState } from 'react';
import { DetailSection } from '@/components/shared/detail-list';
import { DiffView } from '@/components/shared/diff-view';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { NumberInput } from '@/components/ui/number-input';
import { useApiMutation } from '@/lib/client/hooks';
import { type ApprovalDetail, approvalEndpoints } from '@/lib/contracts/approvals';
import { Outcome } from './approval-outcome';
import { isOpen } from './approval-state';
import { CommentField } from './comment-field';
import { ValueEditor } from './value-editor';

const INTENTS = {
  approve: { decision: 'approve', noun: 'approval', title: 'Approve this call', submit: 'Approve', done: 'Approved' },
  edit: {
    decision: 'approve',
    noun: 'edit',
    title: 'Edit, then approve',
    submit: 'Approve the edited call',
    done: 'Approved as edited',
  },
  reject: { decision: 'reject', noun: 'rejection', title: 'Reject this call', submit: 'Reject', done: 'Rejected' },
  clarify: {
    decision: 'clarify',
    noun: 'question',
    title: 'Ask the agent',
    submit: 'Send the question',
    done: 'Question sent',
  },
} as const;
export type Intent = keyof typeof INTENTS;

export function RulingDialog({
  approval,
  intent,
  onClose,
}: {
  approval: ApprovalDetail;
  intent: Intent;
  onClose: () => void;
}): ReactNode {
  const { decision, noun, title, submit, done } = INTENTS[intent];
  const original = approval.redacted_arguments;
  const [edited, setEdited] = useState(original);
  const [comment, setComment] = useState('');
  const [repeat, setRepeat] = useState<number>();
  const [trust, setTrust] = useState(false);
  const decide = useApiMutation(approvalEndpoints.decide, { success: done, inlineError: true, onSuccess: onClose });
  const isEdited = edited !== original;
  const isTooLate = !isOpen(approval) && !decide.isPending && !decide.isSuccess;
  const guard = useUnsavedGuard(!isTooLate && (isEdited || comment.trim() !== ''));
  const body = {
    decision,
    comment: comment || undefined,
    arguments: isEdited ? edited : undefined,
    repeat_calls: repeat,
    trust_targets: trust || undefined,
  };

  if (isTooLate)
    return (
      <Dialog
        key="too-late"
        open
        role="alertdialog"
        title={`Your ${noun} did not apply`}
        description={`This call no longer waits for you: ${approval.summary}`}
        onOpenChange={onClose}
        footer={<Button onClick={onClose}>Close</Button>}
      >
        <Outcome approval={approval} />
      </Dialog>
    );
  return (
    <Dialog
      open
      size={intent === 'edit' ? 'lg' : 'md'}
      title={title}
      description={approval.summary}
      onOpenChange={() => guard(onClose)}
      onSubmit={() => decide.mutate({ params: { id: approval.id }, body })}
      footer={<FormActions submitLabel={submit} mutation={decide} onCancel={() => guard(onClose)} />}
    >
      {intent === 'edit' && (
        <>
          <ValueEditor name="" value={edited} onChange={(value) => setEdited(value as typeof original)} />
          <DetailSection title="Changes">
            <DiffView before={original} after={edited} label="Changes to the arguments" />
          </DetailSection>
        </>
      )}
      <CommentField isQuestion={intent === 'clarify'} value={comment} onChange={setComment} />
      {intent === 'approve' && approval.run_id !== null && (
        <Field
          label="Also allow more such calls"
          optional
          hint={`Up to this many further ${approval.tool_id} calls in this run, with any arguments, pass within the hour unless something new holds them.`}
        >
          <NumberInput min={1} max={100} step={1} className="w-28" value={repeat} onValueChange={setRepeat} />
        </Field>
      )}
      {intent === 'approve' && approval.can_trust && (
        <Checkbox
          label="Trust its targets from now on"
          hint="No run is held again because they came from a result's text. An Admin can undo it in Settings."
          checked={trust}
          onCheckedChange={setTrust}
        />
      )}
    </Dialog>
  );
}
