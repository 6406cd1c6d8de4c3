'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useAccount } from '@/lib/client/account';
import { useApiMutation } from '@/lib/client/hooks';
import { type Member, memberEndpoints } from '@/lib/contracts/members';
import { can, type Standing } from '@/lib/contracts/roles';
import { ROLE_SUMMARIES, roleOptions } from './role-options';

function StandingFields({ value, onChange }: { value: Standing; onChange: (standing: Standing) => void }): ReactNode {
  const { workspace } = useAccount();
  const roleApproves = can({ role: value.role, can_approve: false }, 'approvals:decide');
  const mayApprove = can({ role: value.role, can_approve: true }, 'approvals:decide');
  return (
    <>
      <Field label="Role" hint={ROLE_SUMMARIES[value.role]}>
        <Select
          value={value.role}
          options={roleOptions(workspace.role)}
          onValueChange={(role) => onChange({ ...value, role })}
        />
      </Field>
      <Checkbox
        label="Approver"
        hint={roleApproves ? 'Admins and Owners always are.' : 'Sees held calls, and approves or rejects them.'}
        checked={can(value, 'approvals:decide')}
        disabled={roleApproves || !mayApprove}
        onCheckedChange={(can_approve) => onChange({ ...value, can_approve })}
      />
    </>
  );
}

interface InviteDialogProps {
  onClose: () => void;
  onInvited: (invited: { email: string; invitation_url: string }) => void;
}

export function InviteDialog({ onClose, onInvited }: InviteDialogProps): ReactNode {
  const [email, setEmail] = useState('');
  const [standing, setStanding] = useState<Standing>({ role: 'member', can_approve: false });
  const invite = useApiMutation(memberEndpoints.invite, { inlineError: true, onSuccess: onInvited });
  return (
    <Dialog
      open
      size="sm"
      title="Invite a member"
      description="You get a link to send to them."
      onOpenChange={onClose}
      onSubmit={() => invite.mutate({ body: { email, ...standing } })}
      footer={<FormActions submitLabel="Create invitation" mutation={invite} onCancel={onClose} />}
    >
      <Field label="Email">
        <Input type="email" required value={email} onChange={({ target }) => setEmail(target.value)} />
      </Field>
      <StandingFields value={standing} onChange={setStanding} />
    </Dialog>
  );
}

export function EditMemberDialog({ member, onClose }: { member: Member; onClose: () => void }): ReactNode {
  const [standing, setStanding] = useState<Standing>({ role: member.role, can_approve: member.can_approve });
  const update = useApiMutation(memberEndpoints.update, {
    inlineError: true,
    success: 'Member saved',
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      size="sm"
      title={member.email}
      description="A change applies from their next request, to their tokens too."
      onOpenChange={onClose}
      onSubmit={() => update.mutate({ params: { id: member.id }, body: standing })}
      footer={<FormActions submitLabel="Save member" mutation={update} onCancel={onClose} />}
    >
      <StandingFields value={standing} onChange={setStanding} />
    </Dialog>
  );
}
