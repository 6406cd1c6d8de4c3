'use client';

import { type ReactNode, useState } from 'react';
import { ROLE_SUMMARIES } from '@/components/members/role-options';
import { FormActions } from '@/components/shared/form-actions';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useApiMutation } from '@/lib/client/hooks';
import { type Group, groupEndpoints } from '@/lib/contracts/groups';
import { roleName, ROLES } from '@/lib/contracts/roles';

const OPTIONS = [
  { value: '' as const, label: 'None' },
  ...ROLES.filter((role) => role !== 'owner').map((value) => ({ value, label: roleName(value) })),
];

export function GroupDialog({ group, onClose }: { group?: Group; onClose: () => void }): ReactNode {
  const [name, setName] = useState(group?.name ?? '');
  const [externalId, setExternalId] = useState(group?.external_id ?? '');
  const [role, setRole] = useState(OPTIONS.find(({ value }) => value === group?.role)?.value ?? '');
  const [can_approve, setCanApprove] = useState(group?.can_approve ?? false);
  const options = { inlineError: true, success: 'Group saved', onSuccess: onClose };
  const create = useApiMutation(groupEndpoints.create, options);
  const update = useApiMutation(groupEndpoints.update, options);
  const gives = { role: role || null, can_approve };
  const body = { name, external_id: externalId.trim() || null, ...gives };
  return (
    <Dialog
      open
      size="sm"
      title={group?.name ?? 'Add a group'}
      description="Its members get the highest role that they were given, by hand or by any group."
      onOpenChange={onClose}
      onSubmit={() =>
        group
          ? update.mutate({ params: { id: group.id }, body: group.provisioned ? gives : body })
          : create.mutate({ body })
      }
      footer={<FormActions submitLabel="Save group" mutation={group ? update : create} onCancel={onClose} />}
    >
      {!group?.provisioned && (
        <>
          <Field label="Name" hint="As your identity provider has it.">
            <Input required value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
          <Field label="Id in the sign-on claim" optional hint="If the claim lists ids, as Entra ID's does.">
            <Input value={externalId} onChange={({ target }) => setExternalId(target.value)} />
          </Field>
        </>
      )}
      <Field label="Role" hint={role ? ROLE_SUMMARIES[role] : 'Its members keep the role that they have.'}>
        <Select value={role} options={OPTIONS} onValueChange={setRole} />
      </Field>
      <Checkbox
        label="Approvers"
        hint="Its members see held calls, and approve or reject them."
        checked={can_approve}
        onCheckedChange={setCanApprove}
      />
    </Dialog>
  );
}
