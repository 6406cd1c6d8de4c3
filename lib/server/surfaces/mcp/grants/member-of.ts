import type { Key } from '@/lib/engine/model/config-types';
import type { Db } from '@/lib/server/platform/db/client';

export type KeyHolder = Pick<Key, 'member_id' | 'user_id'>;

/**
 * The member whom a key acts for, by any name that `namesOf` knows. A key that is tied to a member stays theirs though
 * another has since taken its `user_id`, and a name that fits two people is nobody's.
 */
export async function memberOf(db: Db, workspaceId: string, key: KeyHolder): Promise<string | undefined> {
  if (key.member_id) return key.member_id;
  const name = key.user_id?.trim().toLowerCase();
  if (!name) return undefined;
  const [member, another] = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM memberships WHERE workspace_id = ${workspaceId} AND (id = ${name} OR email = ${name} OR user_id = ${name})
    UNION SELECT id FROM scim_users WHERE workspace_id = ${workspaceId} AND (user_name = ${name} OR email = ${name})`;
  return another ? undefined : member?.id;
}
