import type { Endpoint } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import type { Permission } from '@/lib/contracts/roles';
import type { Incoming } from '@/lib/server/platform/http/message';
import { type Action, route, type Route as AnyRoute } from '@/lib/server/platform/http/route';
import type { Runtime } from './runtime';
import { requirePermission, type Scope, type SignedInUser } from './scope';

export type Route = AnyRoute<Runtime>;

export function workspaceRoute<E extends Endpoint & { access: Permission }>(
  endpoint: E,
  action: Action<Runtime, E, { scope: Scope }>,
): Route {
  const identify = async (runtime: Runtime, request: Incoming): Promise<{ scope: Scope }> => {
    const scope = await runtime.people.actorOf(runtime, request);
    requirePermission(scope.actor, endpoint.access);
    // Such a token sits in a collector's settings, and must not be able to make a key or another token.
    if (scope.actor.only_reads && endpoint.method !== 'GET' && !endpoint.access.endsWith(':read'))
      throw new ApiError(
        'forbidden',
        "An Auditor's token changes nothing. Manage your own tokens and keys in the console.",
      );
    return { scope };
  };
  return route(endpoint, identify, action);
}

export function userRoute<E extends Endpoint & { access: 'signed_in' }>(
  endpoint: E,
  action: Action<Runtime, E, { user: SignedInUser }>,
): Route {
  return route(endpoint, async (runtime, request) => ({ user: await runtime.people.userOf(runtime, request) }), action);
}

/** For a public endpoint, or an agent protocol that checks the key itself to answer in its own error form. */
export function openRoute<E extends Endpoint & { access: 'public' | 'agent' }>(
  endpoint: E,
  action: Action<Runtime, E, object>,
): Route {
  return route(endpoint, () => Promise.resolve({}), action);
}
