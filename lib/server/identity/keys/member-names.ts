import { invalidField } from '@/lib/contracts/errors';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Membership } from '@/lib/server/platform/db/generated/client';

export type Person = Pick<Membership, 'workspace_id' | 'id' | 'email' | 'user_id'>;

/** All that a key's or a call's `user_id` may call a member, in lower case. */
export async function namesOf(db: Tx, { workspace_id, id, email, user_id }: Person): Promise<string[]> {
  const provisioned = await db.scimUser.findFirst({ where: { workspace_id, id } });
  return [...new Set([id, email, user_id, provisioned?.user_name, provisioned?.email])].filter((name) => name != null);
}

/** A tied key goes on using its member's grants and groups, whatever name the log would show. */
export async function requireSamePerson(tx: Tx, workspace_id: string, id: string, name: string | null): Promise<void> {
  const member = await tx.membership.findFirst({ where: { workspace_id, id } });
  if (member && !(await namesOf(tx, member)).includes(name?.trim().toLowerCase() ?? ''))
    throw invalidField('user_id', `must name ${member.email}, whose key this is; create a new key for anyone else`);
}
