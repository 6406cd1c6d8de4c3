import type { Interaction } from 'oidc-provider';
import type { BodyOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import { type consentEndpoints, type ConsentRequest, OWN_KEYS } from '@/lib/contracts/mcp-sign-in';
import type { Runtime } from '@/lib/server/decision/runtime';
import { requirePermission } from '@/lib/server/decision/scope';
import { cookiesOf } from '@/lib/server/identity/auth/sessions';
import type { Incoming } from '@/lib/server/platform/http/message';
import { isDocumentId } from './client-documents';
import { describeRedirect } from './clients';
import { type Asked, offeredTemplates, openSignIn } from './open-sign-in';
import { providerOf, RESUME_COOKIE } from './provider';
import { resourceAt } from './resources';

type Asking = Asked & Pick<ConsentRequest, 'publisher' | 'is_local'>;
type Params = Record<'client_id' | 'redirect_uri' | 'resource', string>;

/** Only in the browser that began it, or anyone could send a colleague the link and collect the code themselves. */
async function findRequest(runtime: Runtime, request: Incoming, id: string): Promise<[Interaction, Asking]> {
  const provider = await providerOf(runtime);
  const gone = new ApiError(
    'not_found',
    'This request has ended, or began in another browser. Start again from your MCP client.',
  );
  const interaction = cookiesOf(request)[RESUME_COOKIE] === id ? await provider.Interaction.find(id) : undefined;
  if (!interaction) throw gone;
  const { client_id, redirect_uri, resource: url } = interaction.params as Params;
  const client_name = (await provider.Client.find(client_id))?.clientName;
  const resource = resourceAt(runtime, url);
  if (!client_name || !resource) throw gone;
  const publisher = isDocumentId(client_id) ? new URL(client_id).hostname : null;
  return [interaction, { client_id, client_name, publisher, ...resource, ...describeRedirect(redirect_uri) }];
}

export async function readConsent(runtime: Runtime, request: Incoming, id: string): Promise<ConsentRequest> {
  const [, asked] = await findRequest(runtime, request, id);
  const scope = await runtime.people.actorOf(runtime, request);
  try {
    requirePermission(scope.actor, OWN_KEYS, 'Signing a client in');
    return { ...asked, templates: await offeredTemplates(scope, asked), obstacle: null };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { ...asked, templates: [], obstacle: error.message };
  }
}

export async function answerConsent(
  runtime: Runtime,
  request: Incoming,
  id: string,
  { allow, template_id }: BodyOf<typeof consentEndpoints.answer>,
): Promise<{ continue_at: string }> {
  const [interaction, asked] = await findRequest(runtime, request, id);
  if (interaction.result) throw new ApiError('conflict', 'You have already answered this request.');
  interaction.result = { error: 'access_denied', error_description: 'The person refused.' };
  if (allow) {
    const scope = await runtime.people.actorOf(runtime, request);
    requirePermission(scope.actor, OWN_KEYS, 'Signing a client in');
    if (scope.actor.token_id)
      throw new ApiError('forbidden', 'Consent in the console: it takes a browser, not a token.');
    const signInId = await openSignIn(scope, asked, template_id);
    interaction.result = { login: { accountId: signInId, remember: false }, consent: { grantId: signInId } };
  }
  await interaction.persist();
  return { continue_at: interaction.returnTo };
}
