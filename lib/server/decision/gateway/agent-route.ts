import type { Endpoint } from '@/lib/contracts/endpoint';
import type { Route } from '@/lib/server/decision/route';
import type { Runtime } from '@/lib/server/decision/runtime';
import { andThen } from '@/lib/server/decision/work';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { readQuery } from '@/lib/server/platform/http/read-input';
import { type Action, route } from '@/lib/server/platform/http/route';
import { type Agent, authenticateAgent, identifyAgent } from './agent';

export function agentRoute<E extends Endpoint & { access: 'agent' }>(
  endpoint: E,
  action: Action<Runtime, E, { agent: Agent }>,
): Route {
  return route(endpoint, async (runtime, request) => ({ agent: await authenticateAgent(runtime, request) }), action);
}

/** For the endpoints on the decision path: the handler parses and answers by itself, as its endpoint describes. */
export function directRoute(
  endpoint: Endpoint & { access: 'agent' },
  action: (agent: Agent, request: Incoming) => Promise<Reply>,
): Route {
  return {
    endpoint,
    handle: (runtime, request) =>
      andThen(identifyAgent(runtime, request), (agent) => {
        readQuery(endpoint, request);
        return action(agent, request);
      }),
  };
}
