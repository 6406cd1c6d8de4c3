import { connectEndpoints as endpoints } from '@/lib/contracts/connect';
import { answerHook } from '../claude-code/hook';
import { applyClaudeCodeTemplate } from '../claude-code/template';
import { jsonReply } from '../http/message';
import { openRoute, workspaceRoute } from '../http/route';
import { observeKey } from './observed';

export const connectRoutes = [
  workspaceRoute(endpoints.observed, ({ scope, params, query }) => observeKey(scope, params.id, query.window)),
  workspaceRoute(endpoints.claudeCodeTemplate, ({ scope }) => applyClaudeCodeTemplate(scope)),
  openRoute(endpoints.claudeCodeHook, async ({ runtime, request }) => jsonReply(await answerHook(runtime, request))),
];
