import { workspaceEndpoints } from '@/lib/contracts/workspaces';
import { workspaceRoute } from '@/lib/server/http/route';
import { addWorkspace, readWorkspace, renameWorkspace } from './workspaces';

export const workspaceRoutes = [
  workspaceRoute(workspaceEndpoints.get, async ({ scope }) => ({ ...(await readWorkspace(scope)), you: scope.actor })),
  workspaceRoute(workspaceEndpoints.rename, async ({ scope, body }) => ({
    ...(await renameWorkspace(scope, body.name)),
    you: scope.actor,
  })),
  workspaceRoute(workspaceEndpoints.create, ({ scope, body }) => addWorkspace(scope, body.name)),
];
