import * as api from '@/lib/contracts/keys';
import { workspaceRoute } from '@/lib/server/http/route';
import { findKey } from './key-record';
import { createKey, listKeys, revokeKey, rotateKey, updateKey } from './keys';

export const keyRoutes = [
  workspaceRoute(api.listKeys, ({ scope, query }) => listKeys(scope, query)),
  workspaceRoute(api.createKey, ({ scope, body }) => createKey(scope, body)),
  workspaceRoute(api.getKey, ({ runtime, scope, params }) => findKey(runtime.db, scope.workspaceId, params.id)),
  workspaceRoute(api.updateKey, ({ scope, params, body }) => updateKey(scope, params.id, body)),
  workspaceRoute(api.revokeKey, ({ scope, params }) => revokeKey(scope, params.id)),
  workspaceRoute(api.rotateKey, ({ scope, params, body }) => rotateKey(scope, params.id, body)),
];
