import { hookEndpoint, templateEndpoint } from '@/lib/contracts/coding-agents';
import { openRoute, workspaceRoute } from '@/lib/server/decision/route';
import { jsonReply } from '@/lib/server/platform/http/message';
import { CODING_AGENTS } from './coding-agents';
import { answerHook } from './hook';
import { applyTemplate } from './template';

export const hookRoutes = CODING_AGENTS.flatMap((adapter) => [
  workspaceRoute(templateEndpoint(adapter.id), ({ scope }) => applyTemplate(scope)),
  openRoute(hookEndpoint(adapter.id), async ({ runtime, request }) =>
    jsonReply(await answerHook(runtime, request, adapter)),
  ),
]);
