'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { useWholeList } from '@/lib/client/use-whole-list';
import { templateEndpoint } from '@/lib/contracts/coding-agents';
import { groupEndpoints } from '@/lib/contracts/groups';
import { KEY_TEMPLATE_IDS, KEY_TEMPLATES, type KeyTemplateId } from '@/lib/contracts/key-templates';
import { DEFAULT_LIFETIME_DAYS, memberTemplateEndpoints } from '@/lib/contracts/login';

const CODING_AGENTS = {
  name: 'Coding agents',
  description: "Registers the agents' own tools, and adds one policy for their commands and files.",
};

const OPTIONS = [
  { value: '' as const, label: CODING_AGENTS.name },
  ...KEY_TEMPLATE_IDS.filter((id) => !KEY_TEMPLATES[id].needsTenant).map((id) => ({
    value: id,
    label: KEY_TEMPLATES[id].name,
  })),
];

export function OpenTemplateDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [template, setTemplate] = useState<KeyTemplateId | ''>('');
  const [days, setDays] = useState(String(DEFAULT_LIFETIME_DAYS));
  const [observe, setObserve] = useState(false);
  const groups = useWholeList(groupEndpoints.list).data?.items ?? [];
  const [groupId, setGroupId] = useState('');
  const group = groups.find(({ id }) => id === groupId);
  const { name, description } = template ? KEY_TEMPLATES[template] : CODING_AGENTS;
  const fields = {
    name: group ? `${name} for ${group.name}`.slice(0, 120) : name,
    group_ids: group && [group.id],
    lifetime_days: Number(days),
    mode: observe ? 'observe' : 'enforce',
  } as const;
  const open = useApiMutation(memberTemplateEndpoints.open, { inlineError: true, onSuccess: onClose });
  // Any agent's template covers them all.
  const apply = useApiMutation(templateEndpoint('claude-code'), {
    inlineError: true,
    onSuccess: ({ policy_id, scopes }) => open.mutate({ body: { ...fields, policy_id, scopes } }),
  });
  const mutation = { isPending: apply.isPending || open.isPending, error: apply.error ?? open.error };

  return (
    <Dialog
      open
      size="sm"
      title="Open a template to members"
      description="They can then take keys in their own name, which end with their membership."
      onOpenChange={onClose}
      onSubmit={() => (template ? open.mutate({ body: { ...fields, template } }) : apply.mutate({}))}
      footer={<FormActions submitLabel="Open to members" mutation={mutation} onCancel={onClose} />}
    >
      <Field label="Template" hint={description}>
        <Select value={template} options={OPTIONS} onValueChange={setTemplate} />
      </Field>
      {groups.length > 0 && (
        <Field label="Open to">
          <Select
            value={groupId}
            options={[
              { value: '', label: 'Every member' },
              ...groups.map(({ id, name: label }) => ({ value: id, label })),
            ]}
            onValueChange={setGroupId}
          />
        </Field>
      )}
      <Field label="Days that a key lasts" error={fieldError(open.error, 'lifetime_days')}>
        <Input type="number" required min={1} value={days} onChange={({ target }) => setDays(target.value)} />
      </Field>
      <Checkbox
        label="Observe only"
        hint="Sluice records what it would have done, and blocks nothing."
        checked={observe}
        onCheckedChange={setObserve}
      />
    </Dialog>
  );
}
