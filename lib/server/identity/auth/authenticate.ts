import { WORKSPACE_HEADER } from '@/lib/contracts/account';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import type { Role } from '@/lib/contracts/roles';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope, SignedInUser } from '@/lib/server/decision/scope';
import { AGENT_KEY_PREFIX, bearerOf, hashCredential } from '@/lib/server/platform/http/credential';
import type { Incoming } from '@/lib/server/platform/http/message';
import { refuseCrossSiteWrite } from './same-origin';
import { findSignedInUser, type SessionUser } from './sessions';
import { standingOf } from './token-standing';

const LAST_USE_PRECISION_MS = 60_000;

const isStale = (lastUse: Date | null): boolean => Date.now() - Number(lastUse) > LAST_USE_PRECISION_MS;
const unauthorized = (message: string): ApiError => new ApiError('unauthorized', message);
const noSuchWorkspace = (): ApiError =>
  new ApiError('not_found', 'No such workspace, or you are not a member of it. Ask one of its Admins to invite you.');

async function sessionUser(runtime: Runtime, request: Incoming, refusal: string): Promise<SessionUser> {
  const user = await findSignedInUser(runtime, request);
  if (!user) throw unauthorized(refusal);
  refuseCrossSiteWrite(request, runtime.env.publicUrl);
  return user;
}

/** Only a browser sign-in will do: a token belongs to one workspace, and an account spans them all. */
export function authenticateUser(runtime: Runtime, request: Incoming): Promise<SignedInUser> {
  return sessionUser(runtime, request, 'Sign in to the console. Tokens and keys do not reach your account.');
}

async function tokenScope(runtime: Runtime, bearer: string): Promise<Scope> {
  const { db } = runtime;
  const token = await db.accessToken.findUnique({
    where: { hash: hashCredential(bearer) },
    include: { membership: true },
  });
  if (!token?.membership.user_id)
    throw unauthorized(
      bearer.startsWith(AGENT_KEY_PREFIX)
        ? 'This is an agent key, which only reaches /api/v1 and /v1. Use a personal access token here.'
        : 'This access token is unknown or revoked. Create another in the console.',
    );
  if (token.expires_at && token.expires_at <= new Date())
    throw unauthorized('This access token has expired. Create another in the console.');
  const { workspace_id, id, membership } = token;
  if (isStale(token.last_used_at))
    await db.accessToken.updateMany({ where: { workspace_id, id }, data: { last_used_at: new Date() } });
  const { email, groups } = membership;
  return {
    runtime,
    workspaceId: workspace_id,
    actor: {
      user_id: token.membership.user_id,
      member_id: membership.id,
      email,
      groups,
      ...standingOf(token),
      token_id: id,
      only_reads: [token.role, standingOf(token).role].includes('auditor'),
    },
  };
}

async function sessionScope(runtime: Runtime, request: Incoming): Promise<Scope> {
  const { db } = runtime;
  const user = await sessionUser(runtime, request, 'Sign in, or send an access token as "Authorization: Bearer …".');
  const wanted = request.header(WORKSPACE_HEADER);
  const [membership, another] = await db.membership.findMany({
    where: { user_id: user.id, workspace_id: wanted },
    take: 2,
  });
  if (!membership) throw noSuchWorkspace();
  if (another) throw invalidField(WORKSPACE_HEADER, 'is required, since you belong to several workspaces');
  const { workspace_id, id, role, can_approve, groups } = membership;
  if (!user.by_sso && (await db.workspace.count({ where: { id: workspace_id, sso_required: true } })))
    throw new ApiError('forbidden', 'This workspace requires single sign-on, and you signed in with a password.');
  if (isStale(membership.last_active_at))
    await db.membership.updateMany({ where: { workspace_id, id }, data: { last_active_at: new Date() } });
  return {
    runtime,
    workspaceId: workspace_id,
    actor: { user_id: user.id, member_id: id, email: user.email, role: role as Role, can_approve, groups },
  };
}

/** Nothing is cached, so a removal or a lower role holds from the next request on every replica. */
export async function authenticateActor(runtime: Runtime, request: Incoming): Promise<Scope> {
  const bearer = bearerOf(request);
  const scope = await (bearer === undefined ? sessionScope(runtime, request) : tokenScope(runtime, bearer));
  const named = request.header(WORKSPACE_HEADER);
  if (named !== undefined && named !== scope.workspaceId) throw noSuchWorkspace();
  return scope;
}
