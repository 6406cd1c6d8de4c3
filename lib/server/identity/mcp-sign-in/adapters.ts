import type { Adapter } from 'oidc-provider';
import { MCP_SCOPE } from '@/lib/contracts/mcp-sign-in';
import type { Runtime } from '@/lib/server/decision/runtime';
import { isDocumentId } from './client-documents';
import { CLIENT_PROFILE, registeredClient } from './clients';
import { recordsOf, STORES_NOTHING } from './records';
import { resourceUrl } from './resources';
import { endSignIn, findLiveSignIn } from './sign-ins';

/** A document is fetched when a sign-in begins and read from here on, so that its host's outage signs nobody out. */
function clients(runtime: Runtime): Adapter {
  return {
    ...STORES_NOTHING,
    async find(id) {
      const stated = isDocumentId(id) ? await recordsOf(runtime, 'Client').find(id) : registeredClient(runtime, id);
      if (!stated) return undefined;
      return { ...CLIENT_PROFILE, client_id: id, client_name: stated.client_name, redirect_uris: stated.redirect_uris };
    },
  };
}

/** To the library a sign-in is both a grant and its account. */
function grants(runtime: Runtime): Adapter {
  return {
    ...STORES_NOTHING,
    async find(id) {
      const signIn = await findLiveSignIn(runtime, id);
      if (!signIn) return undefined;
      const resources = { [resourceUrl(runtime, signIn)]: MCP_SCOPE };
      return { jti: id, accountId: id, clientId: signIn.client_id, resources };
    },
    destroy: (id) => endSignIn(runtime, id),
  };
}

export function adapterFor(runtime: Runtime, kind: string, alreadyUsed: () => Error): Adapter {
  if (kind === 'Client') return clients(runtime);
  if (kind === 'Grant') return grants(runtime);
  // The console's session is the only one, so every request comes to the consent page.
  if (kind === 'Session') return STORES_NOTHING;
  return recordsOf(runtime, kind, alreadyUsed);
}
