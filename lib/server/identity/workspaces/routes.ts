import { workspaceEndpoints } from '@/lib/contracts/workspaces';
import { workspaceRoute } from '@/lib/server/decision/route';
import { deleteWorkspace } from './delete-workspace';
import { readWorkspace, renameWorkspace } from './workspaces';

export const workspaceRoutes = [
  workspaceRoute(workspaceEndpoints.get, ({ scope }) => readWorkspace(scope)),
  workspaceRoute(workspaceEndpoints.rename, ({ scope, body }) => renameWorkspace(scope, body.name)),
  workspaceRoute(workspaceEndpoints.delete, ({ scope, query }) => deleteWorkspace(scope, query.confirm)),
];
