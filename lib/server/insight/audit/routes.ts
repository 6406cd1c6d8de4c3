import { auditEndpoints } from '@/lib/contracts/audit';
import { workspaceRoute } from '@/lib/server/decision/route';
import { findRecord, listRecords } from './audit';
import { exportAudit } from './export-audit';

export const auditRoutes = [
  workspaceRoute(auditEndpoints.list, ({ scope, query }) => listRecords(scope, query)),
  workspaceRoute(auditEndpoints.export, ({ scope, query }) => exportAudit(scope, query)),
  workspaceRoute(auditEndpoints.get, ({ scope, params }) => findRecord(scope, params.id)),
];
