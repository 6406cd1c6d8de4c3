// What is a person's own, which is all that an Employee can read.
import type { ApprovalInput } from '@/lib/contracts/approvals';
import type { Page, PageQuery } from '@/lib/contracts/common';
import { notFound } from '@/lib/contracts/errors';
import type { AgentKey } from '@/lib/contracts/keys';
import { listApprovals } from '@/lib/server/decision/approvals/read';
import type { Scope } from '@/lib/server/decision/scope';
import { revokeKey } from '@/lib/server/identity/keys/keys';
import { namesOf, type Person } from '@/lib/server/identity/keys/member-names';
import { personalKeys } from '@/lib/server/identity/keys/personal-keys';
import { pageFrom } from '@/lib/server/platform/paging';

const personOf = ({ workspaceId, actor: { member_id, email, user_id } }: Scope): Person => ({
  workspace_id: workspaceId,
  id: member_id,
  email,
  user_id,
});

const keysOf = (scope: Scope): Promise<AgentKey[]> => personalKeys(scope.runtime.db, personOf(scope));

export async function listOwnKeys(scope: Scope, query: PageQuery): Promise<Page<AgentKey>> {
  const working = (await keysOf(scope)).filter(({ status }) => status === 'active');
  return pageFrom(working, query, ({ id }) => id);
}

export async function revokeKeyOfOwn(scope: Scope, id: string): Promise<undefined> {
  if (!(await keysOf(scope)).some((key) => key.id === id)) throw notFound('key of yours');
  return revokeKey(scope, id);
}

export async function listOwnHolds(scope: Scope, query: PageQuery): Promise<Page<ApprovalInput>> {
  // A hold has the name as its key spells it.
  const spellings = (await keysOf(scope)).flatMap(({ user_id }) => user_id ?? []);
  const names = await namesOf(scope.runtime.db, personOf(scope));
  return listApprovals(scope, query, [...new Set([...names, ...spellings])]);
}
