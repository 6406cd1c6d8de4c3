import { stringify } from 'csv-stringify/sync';
import type { AccessReview } from '@/lib/contracts/access-review';
import { can } from '@/lib/contracts/roles';
import type { Reply } from '@/lib/server/platform/http/message';

const COLUMNS = [
  ...['kind', 'id', 'name', 'owner', 'status', 'role', 'approver', 'mode', 'team', 'tenant_id'],
  ...['scopes', 'unused_scopes', 'calls', 'created_at', 'last_used_at', 'expires_at', 'groups', 'needs_owner'],
];

export function reviewCsv({ members, tokens, keys }: AccessReview): Reply {
  const rows = [
    ...members.map((member) => ({
      ...member,
      kind: 'member',
      owner: member.email,
      approver: can(member, 'approvals:decide') ? 'yes' : 'no',
      groups: member.groups.join('; '),
      last_used_at: member.last_active_at,
    })),
    ...tokens.map((token) => ({
      ...token,
      kind: 'token',
      status: 'active',
      approver: token.can_approve ? 'yes' : 'no',
    })),
    ...keys.map((key) => ({
      ...key,
      kind: 'key',
      owner: key.owner ?? key.service_account ?? key.user_id,
      needs_owner: key.needs_owner ? 'yes' : 'no',
      scopes: key.scopes.join(' '),
      unused_scopes: key.unused_scopes.join(' '),
    })),
  ];
  return {
    status: 200,
    headers: {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': `attachment; filename="access-review-${new Date().toISOString().slice(0, 10)}.csv"`,
      'cache-control': 'no-store',
    },
    body: stringify(rows, { columns: COLUMNS, header: true, bom: true, escape_formulas: true }),
  };
}
