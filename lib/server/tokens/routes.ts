import * as api from '@/lib/contracts/tokens';
import { workspaceRoute } from '@/lib/server/http/route';
import { createToken, findToken, listTokens, renameToken, revokeToken } from './tokens';

export const tokenRoutes = [
  workspaceRoute(api.listTokens, ({ scope, query }) => listTokens(scope, query)),
  workspaceRoute(api.createToken, ({ scope, body }) => createToken(scope, body)),
  workspaceRoute(api.getToken, ({ runtime, scope, params }) => findToken(runtime.db, scope, params.id)),
  workspaceRoute(api.renameToken, ({ scope, params, body }) => renameToken(scope, params.id, body.name)),
  workspaceRoute(api.revokeToken, ({ scope, params }) => revokeToken(scope, params.id)),
];
