import { mcpProtocolEndpoints, mcpWrapEndpoints as wrap } from '@/lib/contracts/mcp-gateway';
import { agentRoute } from '@/lib/server/decision/gateway/agent-route';
import type { Route } from '@/lib/server/decision/route';
import { enterMcp } from './gateway/entrance';
import { describeLocal, inspectLocal, localGate, registerLocal } from './gateway/local';
import { mcpGrantRoutes } from './grants/routes';
import { mcpServerRoutes } from './servers/routes';

export const mcpRoutes: Route[] = [
  ...mcpGrantRoutes,
  ...mcpServerRoutes,
  ...mcpProtocolEndpoints.map((endpoint): Route => ({
    endpoint,
    handle: (runtime, request, { server }) => enterMcp(runtime, request, server),
  })),
  agentRoute(wrap.register, ({ agent, params }) => registerLocal(agent, params.server)),
  agentRoute(wrap.get, ({ agent, params }) => describeLocal(agent, params.server)),
  agentRoute(wrap.inspect, ({ agent, params, body }) => inspectLocal(agent, params.server, body)),
  agentRoute(wrap.offer, async ({ agent, params, body }) => (await localGate(agent, params.server)).offer(body)),
  agentRoute(wrap.admit, async ({ agent, params, body }) => (await localGate(agent, params.server)).admit(body)),
];
