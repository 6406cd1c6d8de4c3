'use client';

import { Link2, Pencil, Trash2, UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { showSecret } from '@/components/shared/secret-dialog';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { Table } from '@/components/ui/table';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { type Member, memberEndpoints } from '@/lib/contracts/members';
import { memberColumns } from './member-columns';
import { EditMemberDialog, InviteDialog } from './member-dialog';
import { ResetLinkItem } from './reset-link-item';

type Invited = { email: string; invitation_url: string };

function MemberMenu({ member, onInvited }: { member: Member; onInvited: (invited: Invited) => void }): ReactNode {
  const confirm = useConfirm();
  const [editing, setEditing] = useState(false);
  const renew = useApiMutation(memberEndpoints.renewInvitation, { onSuccess: onInvited });
  const remove = useApiMutation(memberEndpoints.remove, { success: `${member.email} was removed` });
  const params = { id: member.id };
  const permission = member.role === 'owner' ? 'workspace:own' : 'members:write';
  const joined = member.status === 'active';

  async function askToRemove(): Promise<void> {
    const description = joined
      ? 'They lose access at once, and their own keys, tokens, sign-ins and invitation links end. Service keys that they made keep working, and need a new owner.'
      : 'They can no longer join, and keys in their name are revoked.';
    if (await confirm({ title: `Remove ${member.email}?`, description, confirmLabel: 'Remove', destructive: true }))
      remove.mutate({ params });
  }

  return (
    <>
      <DropdownMenu label={`Actions for ${member.email}`}>
        <PermissionMenuItem permission={permission} icon={Pencil} onSelect={() => setEditing(true)}>
          Change role
        </PermissionMenuItem>
        {!joined && (
          <PermissionMenuItem permission={permission} icon={Link2} onSelect={() => renew.mutate({ params })}>
            New invitation link
          </PermissionMenuItem>
        )}
        {joined && <ResetLinkItem member={member} permission={permission} />}
        <PermissionMenuItem permission={permission} icon={Trash2} destructive onSelect={() => void askToRemove()}>
          Remove
        </PermissionMenuItem>
      </DropdownMenu>
      {editing && <EditMemberDialog member={member} onClose={() => setEditing(false)} />}
    </>
  );
}

export function MembersScreen(): ReactNode {
  const members = useApiList(memberEndpoints.list);
  const [inviting, setInviting] = useState(false);

  function onInvited(invitation: Invited): void {
    setInviting(false);
    showSecret({
      title: `Invitation for ${invitation.email}`,
      description: 'Send it privately: whoever opens it can join. It works once, within seven days.',
      label: 'Invitation link',
      secret: invitation.invitation_url,
    });
  }

  return (
    <>
      <PageHeader
        title="Members"
        description="Each role includes the one before: Employee, Member, Developer, Admin, Owner. An Auditor reads everything and changes nothing."
        actions={
          <PermissionButton
            permission="members:write"
            variant="primary"
            icon={UserPlus}
            onClick={() => setInviting(true)}
          >
            Invite
          </PermissionButton>
        }
      />
      <Card flush>
        <QueryState query={members}>
          {({ items }) => (
            <>
              <Table
                label="Members"
                rows={items}
                rowKey={({ id }) => id}
                columns={[
                  ...memberColumns,
                  {
                    header: 'Actions',
                    hideHeader: true,
                    align: 'right',
                    cell: (member) => <MemberMenu member={member} onInvited={onInvited} />,
                  },
                ]}
              />
              <LoadMore query={members} />
            </>
          )}
        </QueryState>
      </Card>
      {inviting && <InviteDialog onClose={() => setInviting(false)} onInvited={onInvited} />}
    </>
  );
}
