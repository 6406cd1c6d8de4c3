import type { Route } from '@/lib/server/decision/route';
import { auditRoutes } from '@/lib/server/insight/audit/routes';
import { backtestRoutes } from '@/lib/server/insight/backtest/routes';
import { evidenceRoutes } from '@/lib/server/insight/evidence/routes';
import { importRoutes } from '@/lib/server/insight/imports/routes';
import { policyFileRoutes } from '@/lib/server/policy/policy-file/routes';

/** Those whose work grows with a file or with the log. The background thread answers them. */
export const bulkRoutes: Route[] = [
  ...auditRoutes,
  ...backtestRoutes,
  ...evidenceRoutes,
  ...importRoutes,
  ...policyFileRoutes,
];

export function inBackground(route: Route): Route {
  if (!bulkRoutes.includes(route)) return route;
  return {
    endpoint: route.endpoint,
    handle: (runtime, request, params) => runtime.background?.handle(request) ?? route.handle(runtime, request, params),
  };
}
