import { spendEndpoint, usageEndpoint } from '@/lib/contracts/budgets';
import { type Route, workspaceRoute } from '@/lib/server/decision/route';
import { readSpend } from './spend';
import { readUsage } from './usage';

export const budgetRoutes: Route[] = [
  workspaceRoute(spendEndpoint, ({ scope, query }) => readSpend(scope, query)),
  workspaceRoute(usageEndpoint, ({ scope, params, query }) => readUsage(scope, params.id, query)),
];
