import * as api from '@/lib/contracts/workspaces';
import { workspaceRoute } from '@/lib/server/http/route';
import { addWorkspace, readWorkspace, renameWorkspace } from './workspaces';

export const workspaceRoutes = [
  workspaceRoute(api.getWorkspace, async ({ scope }) => ({ ...(await readWorkspace(scope)), you: scope.actor })),
  workspaceRoute(api.renameWorkspace, async ({ scope, body }) => ({
    ...(await renameWorkspace(scope, body.name)),
    you: scope.actor,
  })),
  workspaceRoute(api.createWorkspace, ({ scope, body }) => addWorkspace(scope, body.name)),
];
