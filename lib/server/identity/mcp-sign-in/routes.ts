import { consentEndpoints, mcpSignInEndpoints, oauthEndpoints as oauth } from '@/lib/contracts/mcp-sign-in';
import { openRoute, userRoute, workspaceRoute } from '@/lib/server/decision/route';
import { registerClient } from './clients';
import { answerConsent, readConsent } from './consent';
import { describeResource, describeServer } from './discovery';
import { authorize, resume, serveTokenForm } from './protocol';
import { endSignInAs, listSignIns } from './sign-ins';

export const mcpSignInRoutes = [
  openRoute(oauth.resource, ({ runtime }) => describeResource(runtime)),
  openRoute(oauth.resourceAt, ({ runtime, params }) => describeResource(runtime, params.path)),
  openRoute(oauth.server, ({ runtime }) => describeServer(runtime)),
  openRoute(oauth.register, ({ runtime, request }) => registerClient(runtime, request)),
  openRoute(oauth.authorize, ({ runtime, request }) => authorize(runtime, request)),
  openRoute(oauth.resume, ({ runtime, request }) => resume(runtime, request)),
  openRoute(oauth.token, ({ runtime, request }) => serveTokenForm(runtime, request)),
  openRoute(oauth.revoke, ({ runtime, request }) => serveTokenForm(runtime, request)),
  userRoute(consentEndpoints.read, ({ runtime, request, params }) => readConsent(runtime, request, params.id)),
  userRoute(consentEndpoints.answer, ({ runtime, request, params, body }) =>
    answerConsent(runtime, request, params.id, body),
  ),
  workspaceRoute(mcpSignInEndpoints.list, ({ scope, query }) => listSignIns(scope, query)),
  workspaceRoute(mcpSignInEndpoints.end, ({ scope, params }) => endSignInAs(scope, params.id)),
];
