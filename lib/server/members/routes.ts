import { acceptInvitation, joinWorkspace, readInvitation } from '@/lib/contracts/account';
import * as api from '@/lib/contracts/members';
import { openRoute, userRoute, workspaceRoute } from '@/lib/server/http/route';
import * as accept from './accept-invitation';
import { inviteMember, renewInvitation } from './invitations';
import { memberView } from './member-record';
import { findMember, listMembers, removeMember, updateMember } from './members';

export const memberRoutes = [
  workspaceRoute(api.listMembers, ({ scope, query }) => listMembers(scope, query)),
  workspaceRoute(api.inviteMember, ({ scope, body }) => inviteMember(scope, body)),
  workspaceRoute(api.getMember, async ({ runtime, scope, params }) =>
    memberView(await findMember(runtime.db, scope.workspaceId, params.id)),
  ),
  workspaceRoute(api.updateMember, ({ scope, params, body }) => updateMember(scope, params.id, body)),
  workspaceRoute(api.removeMember, ({ scope, params }) => removeMember(scope, params.id)),
  workspaceRoute(api.renewInvitation, ({ scope, params }) => renewInvitation(scope, params.id)),
  openRoute(readInvitation, ({ runtime, body }) => accept.readInvitation(runtime, body.secret)),
  openRoute(acceptInvitation, ({ runtime, body }) => accept.acceptAsNewcomer(runtime, body)),
  userRoute(joinWorkspace, ({ runtime, user, body }) => accept.acceptAsUser(runtime, user, body.secret)),
];
