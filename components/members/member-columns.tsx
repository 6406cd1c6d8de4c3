import Link from 'next/link';
import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import type { Column } from '@/components/ui/table';
import { useCan } from '@/lib/client/account';
import { links } from '@/lib/client/links';
import type { Member } from '@/lib/contracts/members';
import { can, roleName } from '@/lib/contracts/roles';

function Person({ member: { name, email, status } }: { member: Member }): ReactNode {
  const mayLook = useCan()('events:read');
  return (
    <div className="wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2 font-medium">
        {mayLook ? (
          <Link href={links.person(email)} prefetch={false} className="hover:underline">
            {name ?? email}
          </Link>
        ) : (
          (name ?? email)
        )}
        {status === 'provisioned' && <Badge tone="accent">Not yet signed in</Badge>}
        {status === 'invited' && <Badge tone="accent">Invited</Badge>}
        {status === 'invitation_expired' && <Badge tone="warning">Invitation expired</Badge>}
      </div>
      {name && <div className="text-xs text-fg-muted">{email}</div>}
    </div>
  );
}

export const memberColumns: Column<Member>[] = [
  { header: 'Person', cell: (member) => <Person member={member} /> },
  {
    header: 'Role',
    cell: (member) => (
      <span className="flex flex-wrap items-center gap-x-2">
        {roleName(member.role)}
        {can(member, 'approvals:decide') && <Badge tone="violet">Approver</Badge>}
      </span>
    ),
  },
  { header: 'Groups', from: 'md', cell: ({ groups }) => <span className="wrap-anywhere">{groups.join(', ')}</span> },
  {
    header: 'Last in the console',
    from: 'sm',
    cell: (member) => <Time value={member.last_active_at} fallback="Never" />,
  },
];
