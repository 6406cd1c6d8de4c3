import { accessReviewRoutes } from './access-review/routes';
import { anomalyRoutes } from './anomalies/routes';
import { auditRoutes } from './audit/routes';
import { approvalRoutes } from './approvals/routes';
import { identityRoutes } from './auth/routes';
import { backtestRoutes } from './backtest/routes';
import { budgetRoutes } from './budgets/routes';
import { demoRoutes } from './demo/routes';
import { emergencyRoutes } from './emergency/routes';
import { evidenceRoutes } from './evidence/routes';
import { eventRoutes } from './events/routes';
import { connectRoutes } from './connect/routes';
import { gatewayRoutes } from './gateway/routes';
import type { Route } from './http/route';
import { importRoutes } from './imports/routes';
import { mcpRoutes } from './mcp/routes';
import { notificationRoutes } from './notifications/routes';
import { openApiRoute } from './openapi/route';
import { operationsRoutes } from './operations/routes';
import { overviewRoutes } from './overview/routes';
import { policyRoutes } from './policies/routes';
import { policyFileRoutes } from './policy-file/routes';
import { runRoutes } from './runs/routes';
import { providerRoutes } from './providers/routes';
import { relayRoutes } from './relay/routes';
import { signingRoutes } from './signing/routes';
import { toolRoutes } from './tools/routes';

/** The whole API. */
export const routes: Route[] = [
  // One area a line.
  ...operationsRoutes,
  ...identityRoutes,
  ...auditRoutes,
  ...accessReviewRoutes,
  ...gatewayRoutes,
  ...signingRoutes,
  ...relayRoutes,
  ...providerRoutes,
  ...connectRoutes,
  ...approvalRoutes,
  ...mcpRoutes,
  ...notificationRoutes,
  ...anomalyRoutes,
  ...importRoutes,
  ...backtestRoutes,
  ...policyFileRoutes,
  ...policyRoutes,
  ...toolRoutes,
  ...eventRoutes,
  ...runRoutes,
  ...overviewRoutes,
  ...budgetRoutes,
  ...evidenceRoutes,
  ...emergencyRoutes,
  ...demoRoutes(() => routes),
  openApiRoute(() => routes),
];
