import { mcpGrantEndpoints as endpoints } from '@/lib/contracts/mcp-grants';
import { type Route, userRoute, workspaceRoute } from '@/lib/server/decision/route';
import { beginConnecting, finishConnecting } from './connect';
import { disconnect, listOwnGrants } from './own-grants';

export const mcpGrantRoutes: Route[] = [
  workspaceRoute(endpoints.list, ({ scope, query }) => listOwnGrants(scope, query)),
  workspaceRoute(endpoints.begin, ({ scope, request, params }) => beginConnecting(scope, request, params.id)),
  userRoute(endpoints.finish, ({ runtime, user, request, body }) => finishConnecting(runtime, user, request, body)),
  workspaceRoute(endpoints.disconnect, ({ scope, params }) => disconnect(scope, params.id)),
];
