import type { BodyOf, Endpoint, ParamsOf, QueryOf, ResponseInputOf } from '@/lib/contracts/endpoint';
import type { Permission } from '@/lib/contracts/roles';
import { assertSound, validate, validateIgnoringNulls } from '@/lib/contracts/validate';
import { authenticateActor, authenticateUser } from '@/lib/server/auth/authenticate';
import { type Agent, authenticateAgent } from '@/lib/server/gateway/agent';
import type { Runtime } from '@/lib/server/runtime';
import { type Incoming, jsonReply, type Reply } from './message';
import { readJson } from './read-json';
import { requirePermission, type Scope, type SignedInUser } from './scope';

export interface Route {
  endpoint: Endpoint;
  handle(runtime: Runtime, request: Incoming, params: Record<string, string>): Promise<Reply>;
}

interface Input<E extends Endpoint> {
  runtime: Runtime;
  request: Incoming;
  params: ParamsOf<E>;
  query: QueryOf<E>;
  body: BodyOf<E>;
}

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a handler that returns nothing answers 204
type Output<E extends Endpoint> = E extends { response: object } ? ResponseInputOf<E> : Reply | void;
type Action<E extends Endpoint, Caller> = (input: Input<E> & Caller) => Output<E> | Promise<Output<E>>;

function readQuery({ query: schema }: Endpoint, request: Incoming): unknown {
  if (!schema) return undefined;
  const query = Object.fromEntries([...request.query].filter(([, value]) => value !== ''));
  assertSound(query);
  return validate(schema, query);
}

async function readBody(
  { method, body: schema, maxBodyBytes, rawFields }: Endpoint,
  request: Incoming,
): Promise<unknown> {
  if (!schema) return undefined;
  const body = await readJson(request, maxBodyBytes);
  if (rawFields && typeof body === 'object' && body !== null) {
    for (const [field, value] of Object.entries(body)) assertSound(value, field, !rawFields.includes(field));
  } else {
    assertSound(body);
  }
  // In a PATCH, null asks for the field to be cleared.
  return method === 'POST' ? validateIgnoringNulls(schema, body) : validate(schema, body);
}

/** Credentials are checked before the body is read, so a stranger costs next to nothing. */
function route<E extends Endpoint, Caller>(
  endpoint: E,
  identify: (runtime: Runtime, request: Incoming) => Promise<Caller>,
  action: Action<E, Caller>,
): Route {
  return {
    endpoint,
    async handle(runtime, request, params): Promise<Reply> {
      const caller = await identify(runtime, request);
      const input = {
        runtime,
        request,
        params,
        query: readQuery(endpoint, request),
        body: await readBody(endpoint, request),
      };
      const output: unknown = await action({ ...(input as Input<E>), ...caller });
      if (endpoint.response) return jsonReply(endpoint.response.parse(output), endpoint.status);
      return (output as Reply | undefined) ?? { status: 204 };
    },
  };
}

export function workspaceRoute<E extends Endpoint & { access: Permission }>(
  endpoint: E,
  action: Action<E, { scope: Scope }>,
): Route {
  const identify = async (runtime: Runtime, request: Incoming): Promise<{ scope: Scope }> => {
    const scope = await authenticateActor(runtime, request);
    requirePermission(scope.actor, endpoint.access);
    return { scope };
  };
  return route(endpoint, identify, action);
}

export function agentRoute<E extends Endpoint & { access: 'agent' }>(
  endpoint: E,
  action: Action<E, { agent: Agent }>,
): Route {
  return route(endpoint, async (runtime, request) => ({ agent: await authenticateAgent(runtime, request) }), action);
}

export function userRoute<E extends Endpoint & { access: 'signed_in' }>(
  endpoint: E,
  action: Action<E, { user: SignedInUser }>,
): Route {
  return route(endpoint, async (runtime, request) => ({ user: await authenticateUser(runtime, request) }), action);
}

/** For a public endpoint, or an agent protocol that checks the key itself to answer in its own error form. */
export function openRoute<E extends Endpoint & { access: 'public' | 'agent' }>(
  endpoint: E,
  action: Action<E, object>,
): Route {
  return route(endpoint, () => Promise.resolve({}), action);
}

/** For the endpoints on the decision path: the handler parses and answers by itself, as its endpoint describes. */
export function directRoute(
  endpoint: Endpoint & { access: 'agent' },
  action: (agent: Agent, request: Incoming) => Promise<Reply>,
): Route {
  return { endpoint, handle: async (runtime, request) => action(await authenticateAgent(runtime, request), request) };
}
