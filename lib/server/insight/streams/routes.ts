import { streamEndpoints as endpoints } from '@/lib/contracts/streams';
import { type Route, workspaceRoute } from '@/lib/server/decision/route';
import { testStream } from './check';
import { createStream, deleteStream, getStream, listStreams, updateStream } from './streams';

export const streamRoutes: Route[] = [
  workspaceRoute(endpoints.list, ({ scope, query }) => listStreams(scope, query)),
  workspaceRoute(endpoints.create, ({ scope, body }) => createStream(scope, body)),
  workspaceRoute(endpoints.get, ({ scope, params }) => getStream(scope, params.id)),
  workspaceRoute(endpoints.update, ({ scope, params, body }) => updateStream(scope, params.id, body)),
  workspaceRoute(endpoints.remove, ({ scope, params }) => deleteStream(scope, params.id)),
  workspaceRoute(endpoints.test, ({ scope, params }) => testStream(scope, params.id)),
];
