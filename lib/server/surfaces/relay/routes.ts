import type { Endpoint, Method } from '@/lib/contracts/endpoint';
import { type Agent, agentFor, authenticateAgent } from '@/lib/server/decision/gateway/agent';
import type { Route } from '@/lib/server/decision/route';
import { type Incoming, jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { Channel } from './channel';
import { dialectOf, DIALECTS } from './dialects';
import { Exchange } from './exchange';
import { failureReply, toFailure } from './failures';
import { modelPage, oneModel } from './models';
import { openTurn } from './open-turn';
import { passThrough } from './pass-through';
import type { ConversationRoute, Dialect, PlainRoute } from './protocols/dialect';
import { refusal } from './protocols/failure';
import { providerRoutes } from './provider-routes';
import { reframed } from './reframe';
import { describeRoute, refuseOnRecord } from './refusals';

type Action = (agent: Agent, request: Incoming, dialect: Dialect, params: Record<string, string>) => Promise<Reply>;

/** Bodies and answers are the providers' own. */
const relayed = (method: Method, path: string, summary: string): Endpoint => ({
  method,
  path,
  summary,
  access: 'agent',
});

/** Every failure, a wrong key included, is answered in the form that the caller's SDK reads. */
function relayRoute(endpoint: Endpoint, action: Action, fixed?: Dialect): Route {
  return {
    endpoint,
    async handle(runtime, request, params): Promise<Reply> {
      const dialect = fixed ?? dialectOf(request);
      try {
        return await action(await authenticateAgent(runtime, request, dialect.keysIn), request, dialect, params);
      } catch (error) {
        return failureReply(dialect, toFailure(runtime, error));
      }
    },
  };
}

async function refreshed({ runtime, workspaceId, ledger, key }: Agent): Promise<Agent> {
  await ledger.refresh();
  return agentFor(runtime, workspaceId, key.id);
}

const converse =
  (conversation: ConversationRoute): Action =>
  async (agent, request, dialect, params) => {
    const channel = new Channel();
    // Observe mode passes what cannot be inspected, and another replica may have just ended it.
    const current = agent.key.mode === 'observe' ? await refreshed(agent) : agent;
    const turn = await openTurn(current, request, dialect, conversation, params).catch((error: unknown) =>
      refuseOnRecord(current, request, { route: `POST ${conversation.path}` }, error),
    );
    void new Exchange(turn, channel).run();
    return reframed(await channel.reply, conversation.framing?.(request));
  };

const pass =
  (plain: PlainRoute): Action =>
  (agent, request, dialect, params) =>
    passThrough(agent, request, dialect, plain, params);

const refuse =
  (method: Method): Action =>
  (agent, request, _, params) => {
    // On this status Codex turns to HTTP at once, and on any other it tries again for seconds. Nothing was denied.
    if (params.route?.endsWith('responses') && request.header('upgrade')?.toLowerCase() === 'websocket')
      throw refusal(426, 'not_inspectable', 'Sluice does not relay WebSockets. Send the request with POST.');
    const message = 'Sluice does not relay this route, because tool calls could pass through it without being judged.';
    const route = describeRoute(method, request.path);
    return refuseOnRecord(agent, request, { route }, refusal(403, 'not_inspectable', message));
  };

const catalogRoutes = (path: string, fixed?: Dialect): Route[] => [
  relayRoute(
    relayed('GET', path, 'The models that the providers serve'),
    async (agent, _, dialect) => jsonReply(await modelPage(await refreshed(agent), dialect)),
    fixed,
  ),
  relayRoute(
    relayed('GET', `${path}/{model*}`, 'One model'),
    async (agent, _, dialect, params) => jsonReply(await oneModel(await refreshed(agent), dialect, params.model)),
    fixed,
  ),
];

const refusingRoutes = (root: string, fixed?: Dialect): Route[] =>
  (['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const).map((method) =>
    relayRoute(
      relayed(method, `${root}/{route*}`, 'Any other route is refused, since its tool calls could not be judged'),
      refuse(method),
      fixed,
    ),
  );

/** A plain route comes first, since it may be a special case of a conversation's path. */
export const routesOf = (dialect: Dialect): Route[] => [
  ...dialect.plainRoutes.map((route) => relayRoute(relayed('POST', route.path, route.summary), pass(route), dialect)),
  ...dialect.conversations.map((route) =>
    relayRoute(relayed('POST', route.path, `${route.summary}, with every tool call judged`), converse(route), dialect),
  ),
  ...(dialect.catalog?.paths ?? []).flatMap((path) => catalogRoutes(path, dialect)),
  ...(dialect.roots ?? []).flatMap((root) => refusingRoutes(root, dialect)),
];

export const relayRoutes: Route[] = [
  ...Object.values(DIALECTS).flatMap(routesOf),
  ...catalogRoutes('/v1/models'),
  ...refusingRoutes('/v1'),
  ...providerRoutes,
];
