import type { accountEndpoints } from '@/lib/contracts/account';
import type { BodyOf, ResponseOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import type { Role } from '@/lib/contracts/roles';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { SignedInUser } from '@/lib/server/decision/scope';
import { hashPassword } from '@/lib/server/identity/auth/passwords';
import type { Membership, Prisma } from '@/lib/server/platform/db/generated/client';
import { hashCredential } from '@/lib/server/platform/http/credential';
import { newId } from '@/lib/server/platform/ids';
import { memberChange } from './member-record';

const lapsed = (): ApiError =>
  new ApiError('not_found', 'This invitation was used, withdrawn or has expired. Ask an Admin for a new link.');

/** A place that SCIM gave waits for its person without end, though a link to it lapses like any other. */
export function openInvitations({ db }: Runtime, where: Prisma.MembershipWhereInput): Promise<Membership[]> {
  const provisioned = where.invitation_hash ? [] : [{ provisioned: true, user_id: null }];
  return db.membership.findMany({
    where: { ...where, OR: [{ invitation_expires_at: { gt: new Date() } }, ...provisioned] },
  });
}

async function findInvitation(runtime: Runtime, secret: string): Promise<Membership> {
  const [invitation] = await openInvitations(runtime, { invitation_hash: hashCredential(secret) });
  if (!invitation) throw lapsed();
  return invitation;
}

const hasAccount = async ({ db }: Runtime, email: string): Promise<boolean> =>
  (await db.user.count({ where: { email } })) > 0;

/** Gives the invitation to a person; `account` is created in the same transaction. */
export function claimInvitation(
  runtime: Runtime,
  { workspace_id, id, email, invitation_hash }: Membership,
  user_id: string,
  account?: { name: string; password_hash: string },
): Promise<undefined> {
  return changeConfig({ runtime, workspaceId: workspace_id, actor: { user_id, email } }, async (tx) => {
    if (!(await tx.membership.count({ where: { workspace_id, id, email, invitation_hash, user_id: null } })))
      throw lapsed();
    if (account) await tx.user.create({ data: { id: user_id, email, ...account } });
    const after = await tx.membership.update({
      where: { workspace_id_id: { workspace_id, id } },
      data: { user_id, invitation_hash: null, invitation_expires_at: null },
    });
    return { result: undefined, changes: [memberChange('join', { after })] };
  });
}

export async function readInvitation(
  runtime: Runtime,
  secret: string,
  reader: SignedInUser | null,
): Promise<ResponseOf<typeof accountEndpoints.readInvitation>> {
  const { email, role, workspace_id } = await findInvitation(runtime, secret);
  const { name, sso_required } = await runtime.db.workspace.findUniqueOrThrow({ where: { id: workspace_id } });
  const existing = reader?.email === email ? 'signed_in' : 'signed_out';
  const account = (await hasAccount(runtime, email)) ? existing : 'none';
  return { email, role: role as Role, workspace_id, workspace_name: name, sso_required, account };
}

/**
 * Any Admin can invite any email and open the link themselves. That must not take the account from under a workspace
 * that is already waiting for the person, unless the same Admin holds both links.
 */
async function isAwaitedElsewhere(runtime: Runtime, { email, created_at, invited_by }: Membership): Promise<boolean> {
  const earlier = await openInvitations(runtime, { email, created_at: { lt: created_at } });
  return earlier.some((other) => other.invited_by === null || other.invited_by !== invited_by);
}

/** Whoever invites also holds the link, so the link alone never opens an existing account. */
export async function acceptAsNewcomer(
  runtime: Runtime,
  { secret, name, password }: BodyOf<typeof accountEndpoints.acceptInvitation>,
): Promise<Membership> {
  const invitation = await findInvitation(runtime, secret);
  if (await hasAccount(runtime, invitation.email))
    throw new ApiError('conflict', 'An account with this email exists. Sign in to it, then open the link again.');
  if (await runtime.db.workspace.count({ where: { id: invitation.workspace_id, sso_required: true } }))
    throw new ApiError(
      'forbidden',
      'This workspace requires single sign-on. Continue with that instead of a password.',
    );
  if (await isAwaitedElsewhere(runtime, invitation))
    throw new ApiError(
      'conflict',
      'Another workspace invited this email first. Join that one, then open this link again.',
    );
  await claimInvitation(runtime, invitation, newId('usr'), { name, password_hash: await hashPassword(password) });
  return invitation;
}

export async function acceptAsUser(runtime: Runtime, user: SignedInUser, secret: string): Promise<Membership> {
  const invitation = await findInvitation(runtime, secret);
  if (invitation.email !== user.email)
    throw new ApiError('forbidden', `This invitation is for ${invitation.email}. Sign in as them to accept it.`);
  await claimInvitation(runtime, invitation, user.id);
  return invitation;
}
