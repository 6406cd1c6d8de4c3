import { accountEndpoints } from '@/lib/contracts/account';
import { memberEndpoints } from '@/lib/contracts/members';
import { ownEndpoints } from '@/lib/contracts/own';
import { openRoute, userRoute, workspaceRoute } from '@/lib/server/decision/route';
import { findSignedInUser } from '@/lib/server/identity/auth/sessions';
import * as accept from './accept-invitation';
import { inviteMember, renewInvitation } from './invitations';
import { memberView } from './member-record';
import { findMember, listMembers, removeMember, updateMember } from './members';
import { listOwnHolds, listOwnKeys, revokeKeyOfOwn } from './own';

export const memberRoutes = [
  workspaceRoute(memberEndpoints.list, ({ scope, query }) => listMembers(scope, query)),
  workspaceRoute(memberEndpoints.invite, ({ scope, body }) => inviteMember(scope, body)),
  workspaceRoute(memberEndpoints.get, async ({ runtime, scope, params }) =>
    memberView(await findMember(runtime.db, scope.workspaceId, params.id)),
  ),
  workspaceRoute(memberEndpoints.update, ({ scope, params, body }) => updateMember(scope, params.id, body)),
  workspaceRoute(memberEndpoints.remove, ({ scope, params }) => removeMember(scope, params.id)),
  workspaceRoute(memberEndpoints.renewInvitation, ({ scope, params }) => renewInvitation(scope, params.id)),
  workspaceRoute(ownEndpoints.keys, ({ scope, query }) => listOwnKeys(scope, query)),
  workspaceRoute(ownEndpoints.revokeKey, ({ scope, params }) => revokeKeyOfOwn(scope, params.id)),
  workspaceRoute(ownEndpoints.holds, ({ scope, query }) => listOwnHolds(scope, query)),
  openRoute(accountEndpoints.readInvitation, async ({ runtime, request, body }) =>
    accept.readInvitation(runtime, body.secret, await findSignedInUser(runtime, request)),
  ),
  openRoute(accountEndpoints.acceptInvitation, ({ runtime, body }) => accept.acceptAsNewcomer(runtime, body)),
  userRoute(accountEndpoints.join, ({ runtime, user, body }) => accept.acceptAsUser(runtime, user, body.secret)),
];
