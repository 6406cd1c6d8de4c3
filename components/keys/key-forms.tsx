'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/select';
import { Sheet } from '@/components/ui/sheet';
import { useApiMutation } from '@/lib/client/hooks';
import { KEY_TEMPLATE_IDS, KEY_TEMPLATES, type KeyTemplateId } from '@/lib/contracts/key-templates';
import { type AgentKey, keyEndpoints } from '@/lib/contracts/keys';
import { bodyOf, changedFields, draftOf, withTemplate } from './key-draft';
import { KeyFields } from './key-fields';

const BLANK = draftOf({});
const TEMPLATES = [
  { value: '', label: 'None' } as const,
  ...KEY_TEMPLATE_IDS.map((value) => ({ value, label: KEY_TEMPLATES[value].name })),
];
const OVERLAPS = [
  { value: '3600', label: 'For an hour' },
  { value: '86400', label: 'For a day' },
  { value: '604800', label: 'For a week' },
  { value: '0', label: 'No longer: revoke it now' },
];

interface IssueProps {
  onClose: () => void;
  onIssued: (issued: { name: string; key: string }) => void;
}

export function NewKeySheet({ onClose, onIssued }: IssueProps): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const [template, setTemplate] = useState<KeyTemplateId | null>(null);
  const create = useApiMutation(keyEndpoints.create, { inlineError: true, onSuccess: onIssued });
  const guard = useUnsavedGuard(draft !== BLANK);
  const chosen = template ? KEY_TEMPLATES[template] : undefined;

  function choose(id: KeyTemplateId | ''): void {
    setTemplate(id || null);
    setDraft(withTemplate(draft, id || null));
  }

  return (
    <Sheet
      open
      title="New agent key"
      onOpenChange={() => guard(onClose)}
      onSubmit={() => create.mutate({ body: { ...bodyOf(draft), template } })}
      footer={<FormActions submitLabel="Create key" mutation={create} onCancel={() => guard(onClose)} />}
    >
      <Field label="Template" hint={chosen?.description ?? 'Fills in scopes and limits, which you can then change.'}>
        <Select value={template ?? ''} options={TEMPLATES} onValueChange={choose} />
      </Field>
      <KeyFields draft={draft} onChange={setDraft} error={create.error} needsTenant={chosen?.needsTenant} />
    </Sheet>
  );
}

export function EditKeySheet({ agentKey, onClose }: { agentKey: AgentKey; onClose: () => void }): ReactNode {
  const [original] = useState(() => draftOf(agentKey));
  const [draft, setDraft] = useState(original);
  const update = useApiMutation(keyEndpoints.update, { inlineError: true, success: 'Key saved', onSuccess: onClose });
  const body = changedFields(original, draft);
  const guard = useUnsavedGuard(Object.keys(body).length > 0);
  return (
    <Sheet
      open
      title={`Edit ${agentKey.name}`}
      description="Changes apply from the next call."
      onOpenChange={() => guard(onClose)}
      onSubmit={() => update.mutate({ params: { id: agentKey.id }, body })}
      footer={<FormActions submitLabel="Save key" mutation={update} onCancel={() => guard(onClose)} />}
    >
      <KeyFields draft={draft} onChange={setDraft} error={update.error} />
    </Sheet>
  );
}

export function RotateKeyDialog({ agentKey, onClose, onIssued }: IssueProps & { agentKey: AgentKey }): ReactNode {
  const [overlap, setOverlap] = useState('86400');
  const rotate = useApiMutation(keyEndpoints.rotate, { inlineError: true, onSuccess: onIssued });
  return (
    <Dialog
      open
      size="sm"
      title={`Rotate ${agentKey.name}`}
      description="The new key has the same settings, and carries on this key’s budgets and sequences."
      onOpenChange={onClose}
      onSubmit={() => rotate.mutate({ params: { id: agentKey.id }, body: { overlap_seconds: Number(overlap) } })}
      footer={<FormActions submitLabel="Rotate key" mutation={rotate} onCancel={onClose} />}
    >
      <Field label="The old key keeps working" hint="If it has leaked, revoke it now.">
        <Select value={overlap} options={OVERLAPS} onValueChange={setOverlap} />
      </Field>
    </Dialog>
  );
}
