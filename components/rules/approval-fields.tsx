'use client';

import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { DurationInput } from '@/components/ui/number-input';
import { Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import { useCan } from '@/lib/client/account';
import { withOptions } from '@/lib/client/form-values';
import { useWholeList } from '@/lib/client/use-whole-list';
import { GROUP_PREFIX } from '@/lib/contracts/groups';
import { memberEndpoints } from '@/lib/contracts/members';
import { notificationEndpoints } from '@/lib/contracts/notifications';
import { can } from '@/lib/contracts/roles';
import type { ApprovalOptions } from '@/lib/engine/model/rule-types';

interface ApprovalFieldsProps {
  value: ApprovalOptions | undefined;
  onChange: (value: ApprovalOptions | undefined) => void;
  errorAt: (field: string) => string | undefined;
}

export function ApprovalFields({ value, onChange, errorAt }: ApprovalFieldsProps): ReactNode {
  const members = useWholeList(memberEndpoints.list).data?.items;
  const names = members
    ?.filter((member) => can(member, 'approvals:decide'))
    .flatMap(({ email, groups }) => [email, ...groups.map((name) => GROUP_PREFIX + name.toLowerCase())]);
  const approvers = names && [...new Set(names)];
  const stranger = approvers && value?.approvers?.find((email) => !approvers.includes(email.toLowerCase()));
  const channels =
    useWholeList(notificationEndpoints.list, undefined, useCan()('notifications:read')).data?.items ?? [];
  const channelNames = new Set([...channels.map(({ name }) => name), value?.channel ?? []].flat());
  const set = (change: ApprovalOptions): void => onChange(withOptions(value, change));
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field
        label="Approvers"
        optional
        className="sm:col-span-2"
        error={errorAt('approval.approvers')}
        hint={
          stranger
            ? `${stranger} is not an approver in this workspace.`
            : 'Any approver when empty. Admins can always decide.'
        }
      >
        <TagInput
          value={value?.approvers ?? []}
          suggestions={approvers}
          onValueChange={(emails) => set({ approvers: emails })}
        />
      </Field>
      <Field label="Notification channel" optional error={errorAt('approval.channel')}>
        <Select
          value={value?.channel ?? ''}
          options={[
            { value: '', label: 'The usual channels' },
            ...[...channelNames].map((name) => ({ value: name, label: name })),
          ]}
          onValueChange={(channel) => set({ channel })}
        />
      </Field>
      <Field
        label="Expires after"
        optional
        hint="15 minutes when empty."
        error={errorAt('approval.expires_in_seconds')}
      >
        <DurationInput
          name="Expiry"
          value={value?.expires_in_seconds}
          onValueChange={(expires_in_seconds) => set({ expires_in_seconds })}
        />
      </Field>
      <Checkbox
        label="Approvers may edit the arguments"
        checked={value?.allow_edit !== false}
        onCheckedChange={(may) => set({ allow_edit: may ? undefined : false })}
      />
      <Checkbox
        label="Never the requester"
        hint="Even where the tool lets them confirm."
        checked={value?.independent === true}
        onCheckedChange={(on) => set({ independent: on || undefined })}
      />
    </div>
  );
}
