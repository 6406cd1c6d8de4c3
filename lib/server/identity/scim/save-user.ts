// SCIM gives and takes places in one workspace. It never writes to an account, which other workspaces may share.
import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '@/lib/contracts/errors';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { Actor, Scope } from '@/lib/server/decision/scope';
import { tieKeysTo } from '@/lib/server/identity/keys/personal-keys';
import { memberChange, requireRank } from '@/lib/server/identity/members/member-record';
import { endMembership } from '@/lib/server/identity/members/members';
import { applyGroups } from '@/lib/server/identity/members/standing';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Membership, Prisma, ScimUser } from '@/lib/server/platform/db/generated/client';
import { ScimRefusal } from './protocol';
import type { SentUser } from './read-user';

/** A member who was invited by hand has no record until SCIM writes one, and a deactivated user no membership. */
export interface Person {
  id: string;
  record?: ScimUser | null;
  member?: Membership | null;
}

async function requireUnique(tx: Tx, workspace_id: string, id: string, { user_name, email }: SentUser): Promise<void> {
  const others = { workspace_id, id: { not: id } };
  const taken =
    (await tx.scimUser.count({ where: { ...others, OR: [{ user_name }, { email }] } })) +
    (await tx.membership.count({ where: { ...others, email: { in: [email, user_name] } } }));
  if (taken > 0) throw new ApiError('conflict', 'Another user of this workspace has this userName or email.');
}

/** A provider takes 409 to mean a duplicate, so the last Owner is refused in other words. */
export function deactivate(tx: Tx, actor: Actor, member: Membership): Promise<ConfigChange[]> {
  return endMembership(tx, actor, member).catch((error: unknown) => {
    throw error instanceof ApiError && error.code === 'conflict' ? new ScimRefusal('mutability', error.message) : error;
  });
}

async function activate(tx: Tx, workspace_id: string, { id, record }: Person, email: string): Promise<ConfigChange[]> {
  const account = record?.user_id ? await tx.user.findUnique({ where: { id: record.user_id } }) : null;
  const after = await tx.membership.create({
    data: {
      workspace_id,
      id,
      email: account?.email ?? email,
      user_id: account?.id,
      role: 'employee',
      provisioned: true,
    },
  });
  return [memberChange('provision', { after }), ...(await applyGroups(tx, workspace_id, [id]))];
}

/** Until someone joins, their place goes to whoever has its email. After that it stays with their account. */
async function readdress(tx: Tx, actor: Actor, before: Membership, email: string): Promise<ConfigChange[]> {
  if (before.user_id || (before.email === email && (before.provisioned || before.role === 'owner'))) return [];
  requireRank(actor, before.role);
  const { workspace_id, id } = before;
  const after = await tx.membership.update({
    where: { workspace_id_id: { workspace_id, id } },
    data: { email, provisioned: true, ...(before.email !== email && { invitation_hash: null }) },
  });
  return [memberChange('provision', { before, after })];
}

const namesIn = (user: Pick<SentUser, 'user_name' | 'email'> | null | undefined): unknown =>
  user ? { user_name: user.user_name, email: user.email } : undefined;

export async function saveUser(tx: Tx, scope: Scope, person: Person, sent: SentUser): Promise<ConfigChange[]> {
  const { workspaceId: workspace_id, actor } = scope;
  const { id, record, member } = person;
  const { active = Boolean(member ?? !record), user_name, email } = sent;
  const names = { before: namesIn(record), after: namesIn(sent) };
  const changes: ConfigChange[] = [];
  if (!isDeepStrictEqual(names.before, names.after)) {
    await requireUnique(tx, workspace_id, id, sent);
    if (member && (record || member.email !== email)) await tieKeysTo(tx, member);
    changes.push({
      action: record ? 'update' : 'create',
      resource: 'scim_user',
      resource_id: id,
      name: email,
      ...names,
    });
  }
  const data = { user_name, email, attributes: sent.attributes as Prisma.InputJsonObject };
  await tx.scimUser.upsert({
    where: { workspace_id_id: { workspace_id, id } },
    create: { workspace_id, id, ...data },
    update: data,
  });
  if (member) changes.push(...(await (active ? readdress(tx, actor, member, email) : deactivate(tx, actor, member))));
  else if (active) changes.push(...(await activate(tx, workspace_id, person, email)));
  return changes;
}
