import { connectEndpoints as endpoints, type KeyNeeds } from '@/lib/contracts/connect';
import { openRoute, workspaceRoute } from '@/lib/server/decision/route';
import { adopt } from './adopt';
import { clientPackage } from './client-package';
import { observeKeys } from './observed';
import { pythonRequirements, pythonWheel } from './python-wheel';

export const connectRoutes = [
  openRoute(endpoints.clientPackage, clientPackage),
  openRoute(endpoints.pythonRequirements, ({ runtime }) => pythonRequirements(runtime.env.publicUrl)),
  openRoute(endpoints.pythonWheel, ({ params }) => pythonWheel(params.file)),
  workspaceRoute(endpoints.observed, async ({ scope, params, query }) => {
    const { tools, keys } = await observeKeys(scope, [params.id], query.window);
    return { ...(keys[0] as KeyNeeds), tools };
  }),
  workspaceRoute(endpoints.observedMany, ({ scope, query }) => observeKeys(scope, query.key_ids, query.window)),
  workspaceRoute(endpoints.adopt, ({ scope, body }) => adopt(scope, body)),
];
