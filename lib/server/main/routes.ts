import { approvalRoutes } from '@/lib/server/decision/approvals/routes';
import { emergencyRoutes } from '@/lib/server/decision/emergency/routes';
import type { Route } from '@/lib/server/decision/route';
import { reviewerRoutes } from '@/lib/server/decision/reviewer/routes';
import { settingsRoutes } from '@/lib/server/decision/settings/routes';
import { signingRoutes } from '@/lib/server/decision/signing/routes';
import { accessReviewRoutes } from '@/lib/server/identity/access-review/routes';
import { groupRoutes } from '@/lib/server/identity/groups/routes';
import { keyRoutes } from '@/lib/server/identity/keys/routes';
import { loginRoutes } from '@/lib/server/identity/logins/routes';
import { mcpSignInRoutes } from '@/lib/server/identity/mcp-sign-in/routes';
import { memberRoutes } from '@/lib/server/identity/members/routes';
import { scimRoutes } from '@/lib/server/identity/scim/routes';
import { signInRoutes } from '@/lib/server/identity/sign-in/routes';
import { tokenRoutes } from '@/lib/server/identity/tokens/routes';
import { workspaceRoutes } from '@/lib/server/identity/workspaces/routes';
import { anomalyRoutes } from '@/lib/server/insight/anomalies/routes';
import { auditRoutes } from '@/lib/server/insight/audit/routes';
import { backtestRoutes } from '@/lib/server/insight/backtest/routes';
import { eventRoutes } from '@/lib/server/insight/events/routes';
import { evidenceRoutes } from '@/lib/server/insight/evidence/routes';
import { importRoutes } from '@/lib/server/insight/imports/routes';
import { notificationRoutes } from '@/lib/server/insight/notifications/routes';
import { overviewRoutes } from '@/lib/server/insight/overview/routes';
import { retentionRoutes } from '@/lib/server/insight/retention/routes';
import { runRoutes } from '@/lib/server/insight/runs/routes';
import { streamRoutes } from '@/lib/server/insight/streams/routes';
import { demoRoutes } from '@/lib/server/main/demo/routes';
import { openApiRoute } from '@/lib/server/main/openapi/route';
import { operationsRoutes } from '@/lib/server/main/operations/routes';
import { budgetRoutes } from '@/lib/server/policy/budgets/routes';
import { keyRotationRoutes } from '@/lib/server/policy/key-rotation/routes';
import { policyRoutes } from '@/lib/server/policy/policies/routes';
import { policyFileRoutes } from '@/lib/server/policy/policy-file/routes';
import { toolRoutes } from '@/lib/server/policy/registry/routes';
import { setUpRoutes } from '@/lib/server/policy/set-up/routes';
import { connectRoutes } from '@/lib/server/surfaces/connect/routes';
import { evaluateRoutes } from '@/lib/server/surfaces/evaluate/routes';
import { hookRoutes } from '@/lib/server/surfaces/hooks/routes';
import { litellmRoutes } from '@/lib/server/surfaces/litellm/routes';
import { mcpRoutes } from '@/lib/server/surfaces/mcp/routes';
import { relayRoutes } from '@/lib/server/surfaces/relay/routes';

/** The whole API. */
export const routes: Route[] = [
  // One area a line.
  ...operationsRoutes,
  ...setUpRoutes,
  ...signInRoutes,
  ...workspaceRoutes,
  ...memberRoutes,
  ...groupRoutes,
  ...scimRoutes,
  ...tokenRoutes,
  ...keyRoutes,
  ...loginRoutes,
  ...mcpSignInRoutes,
  ...keyRotationRoutes,
  ...settingsRoutes,
  ...auditRoutes,
  ...accessReviewRoutes,
  ...evaluateRoutes,
  ...signingRoutes,
  ...relayRoutes,
  ...hookRoutes,
  ...litellmRoutes,
  ...connectRoutes,
  ...approvalRoutes,
  ...reviewerRoutes,
  ...mcpRoutes,
  ...notificationRoutes,
  ...streamRoutes,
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
  ...retentionRoutes,
  ...emergencyRoutes,
  ...demoRoutes(() => routes),
  openApiRoute(() => routes),
];
