import { anomalyEndpoints as endpoints } from '@/lib/contracts/anomalies';
import { type Route, workspaceRoute } from '@/lib/server/decision/route';
import { snoozeFeed } from './detection/snooze';
import { findCalls } from './feed/calls';
import { chartFinding, workspaceWeek } from './feed/charts';
import { applyFix, previewFix } from './feed/fix';
import { getAnomaly, listAnomalies } from './feed/read';
import { acknowledge, comment, listNotes, markExpected, reopen, snoozeFinding } from './feed/triage';

export const anomalyRoutes: Route[] = [
  workspaceRoute(endpoints.list, ({ scope, query }) => listAnomalies(scope, query)),
  workspaceRoute(endpoints.baseline, ({ scope, query }) => workspaceWeek(scope, query.metric)),
  workspaceRoute(endpoints.snoozeFeed, ({ scope, body }) => snoozeFeed(scope, body.until)),
  workspaceRoute(endpoints.get, ({ scope, params }) => getAnomaly(scope, params.id)),
  workspaceRoute(endpoints.chart, ({ scope, params }) => chartFinding(scope, params.id)),
  workspaceRoute(endpoints.calls, ({ scope, params }) => findCalls(scope, params.id)),
  workspaceRoute(endpoints.notes, ({ scope, params, query }) => listNotes(scope, params.id, query)),
  workspaceRoute(endpoints.comment, ({ scope, params, body }) => comment(scope, params.id, body.text)),
  workspaceRoute(endpoints.acknowledge, ({ scope, params }) => acknowledge(scope, params.id)),
  workspaceRoute(endpoints.reopen, ({ scope, params }) => reopen(scope, params.id)),
  workspaceRoute(endpoints.snooze, ({ scope, params, body }) => snoozeFinding(scope, params.id, body.until)),
  workspaceRoute(endpoints.expect, ({ scope, params }) => markExpected(scope, params.id)),
  workspaceRoute(endpoints.previewFix, ({ scope, params, query }) => previewFix(scope, params.id, query)),
  workspaceRoute(endpoints.applyFix, ({ scope, params, body }) => applyFix(scope, params.id, body)),
];
