import { groupEndpoints } from '@/lib/contracts/groups';
import { workspaceRoute } from '@/lib/server/decision/route';
import { createGroup, getGroup, listGroups, updateGroup } from './groups';
import { removeGroup } from './save-group';

export const groupRoutes = [
  workspaceRoute(groupEndpoints.list, ({ scope, query }) => listGroups(scope, query)),
  workspaceRoute(groupEndpoints.create, ({ scope, body }) => createGroup(scope, body)),
  workspaceRoute(groupEndpoints.get, ({ scope, params }) => getGroup(scope, params.id)),
  workspaceRoute(groupEndpoints.update, ({ scope, params, body }) => updateGroup(scope, params.id, body)),
  workspaceRoute(groupEndpoints.remove, ({ scope, params }) => removeGroup(scope, params.id)),
];
