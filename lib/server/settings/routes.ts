import * as api from '@/lib/contracts/settings';
import { workspaceRoute } from '@/lib/server/http/route';
import { readSettings, updateSettings } from './settings';

export const settingsRoutes = [
  workspaceRoute(api.getSettings, ({ runtime, scope }) => readSettings(runtime.db, scope.workspaceId)),
  workspaceRoute(api.updateSettings, ({ scope, body }) => updateSettings(scope, body)),
];
