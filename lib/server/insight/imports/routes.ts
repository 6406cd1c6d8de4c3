import { importEndpoints } from '@/lib/contracts/imports';
import { type Route, workspaceRoute } from '@/lib/server/decision/route';
import { importCalls, listImportedCalls, listImports } from './imports';
import { previewImport } from './preview';
import { undoImport } from './undo';

export const importRoutes: Route[] = [
  workspaceRoute(importEndpoints.create, ({ scope, request, query }) => importCalls(scope, request.stream(), query)),
  workspaceRoute(importEndpoints.preview, ({ scope, request, query }) => previewImport(scope, request.stream(), query)),
  workspaceRoute(importEndpoints.undo, ({ scope, params }) => undoImport(scope, params.id)),
  workspaceRoute(importEndpoints.list, ({ scope, query }) => listImports(scope, query)),
  workspaceRoute(importEndpoints.calls, ({ scope, params, query }) => listImportedCalls(scope, params.id, query)),
];
