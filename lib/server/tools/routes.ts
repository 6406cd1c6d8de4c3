import { toolEndpoints } from '@/lib/contracts/tools';
import { type Route, workspaceRoute } from '@/lib/server/http/route';
import { editConfig } from '@/lib/server/policies/edit';
import { deleteToolByHand, updateToolByHand } from './by-hand';
import { listDiscoveredTools } from './discovered';
import { importTools, previewImport } from './import';
import { getTool, listTools, listToolVersions } from './read';
import { createTool } from './tools';

export const toolRoutes: Route[] = [
  workspaceRoute(toolEndpoints.list, ({ scope, query }) => listTools(scope, query)),
  workspaceRoute(toolEndpoints.discovered, ({ scope, query }) => listDiscoveredTools(scope, query)),
  workspaceRoute(toolEndpoints.previewImport, ({ scope, body }) => previewImport(scope, body)),
  workspaceRoute(toolEndpoints.import, async ({ scope, body }) => ({
    items: await importTools(scope, body.tools),
    next_cursor: null,
  })),
  workspaceRoute(toolEndpoints.create, ({ scope, body }) => editConfig(scope, (edit) => createTool(edit, body))),
  workspaceRoute(toolEndpoints.get, ({ scope, params }) => getTool(scope, params.id)),
  workspaceRoute(toolEndpoints.update, ({ scope, params, body }) =>
    editConfig(scope, (edit) => updateToolByHand(edit, params.id, body)),
  ),
  workspaceRoute(toolEndpoints.remove, ({ scope, params }) =>
    editConfig(scope, (edit) => deleteToolByHand(edit, params.id)),
  ),
  workspaceRoute(toolEndpoints.versions, ({ scope, params, query }) => listToolVersions(scope, params.id, query)),
];
