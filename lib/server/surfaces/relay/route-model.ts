import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { Dialect } from './protocols/dialect';
import { refusal } from './protocols/failure';
import { type ModelRoute, routerOf, type Upstream } from './providers/routing';

export async function routeModel(agent: Agent, dialect: Dialect, model: string): Promise<ModelRoute> {
  const find = async (): Promise<ModelRoute | undefined> => (await routerOf(agent)).route(model, dialect.name);
  // The provider may have just been added on another replica.
  const route = (await find()) ?? (await agent.ledger.refresh().then(find));
  if (route) return route;
  const message = `No ${dialect.name} provider serves the model "${model}". An admin can add one under Providers.`;
  throw refusal(404, 'model_not_found', message);
}

/** The provider as of the call's admission, which may have shown this replica a newer configuration. */
export async function currentUpstream(agent: Agent, dialect: Dialect, route: ModelRoute): Promise<Upstream> {
  return (agent.ledger.config === agent.config ? route : await routeModel(agent, dialect, route.model)).upstream;
}
