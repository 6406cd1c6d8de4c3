import { keyEndpoints } from '@/lib/contracts/keys';
import { workspaceRoute } from '@/lib/server/http/route';
import { findKey } from './key-record';
import { createKey, listKeys, revokeKey, updateKey } from './keys';
import { rotateKey } from './rotate-key';

export const keyRoutes = [
  workspaceRoute(keyEndpoints.list, ({ scope, query }) => listKeys(scope, query)),
  workspaceRoute(keyEndpoints.create, ({ scope, body }) => createKey(scope, body)),
  workspaceRoute(keyEndpoints.get, ({ runtime, scope, params }) => findKey(runtime.db, scope.workspaceId, params.id)),
  workspaceRoute(keyEndpoints.update, ({ scope, params, body }) => updateKey(scope, params.id, body)),
  workspaceRoute(keyEndpoints.revoke, ({ scope, params }) => revokeKey(scope, params.id)),
  workspaceRoute(keyEndpoints.rotate, ({ scope, params, body }) => rotateKey(scope, params.id, body)),
];
