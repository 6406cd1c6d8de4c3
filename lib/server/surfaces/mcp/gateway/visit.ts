import type { Tool } from '@modelcontextprotocol/server';
import type { CallContext } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import type { Incoming } from '@/lib/server/platform/http/message';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import type { Serves } from '../proxy/create-server';
import type { Proxy, Source } from '../proxy/proxy';
import { toolIdOf } from '../servers/content-tools';
import { logUnknownTool } from './admit';
import { type Catalog, catalogOf, type CatalogServer } from './catalog';
import { createGate } from './gate';
import { joinedNamesOf } from './joined-names';
import { linkFor, type LinkOwner } from './links';
import { dailyRunId } from './runs';

const isServed = (server: CatalogServer | undefined): server is CatalogServer =>
  server?.enabled === true && server.transport === 'http';

/** One request to one of the two endpoints, with what its key can reach there. */
export class Visit {
  readonly context: CallContext;

  constructor(
    readonly agent: Agent,
    readonly request: Incoming,
    readonly catalog: Catalog,
    /** Absent on the endpoint that joins all servers. */
    readonly serverName: string | undefined,
  ) {
    this.context = contextOf(request);
  }

  get servers(): CatalogServer[] {
    return (this.serverName === undefined ? [...this.catalog.values()] : [this.catalog.get(this.serverName)]).filter(
      isServed,
    );
  }

  get serves(): Serves {
    const { servers } = this;
    return {
      resources: servers.some((server) => server.allow_resources),
      prompts: servers.some((server) => server.allow_prompts),
    };
  }

  requireEndpoint(): void {
    const { serverName: name } = this;
    if (name === undefined || this.servers.length > 0) return;
    const server = this.catalog.get(name);
    const known = server?.enabled ? 'runs locally; start it with "sluice mcp wrap"' : 'is turned off';
    throw new ApiError(
      'not_found',
      `The MCP server "${name}" ${server ? known : 'is not in this workspace; check its name'}.`,
    );
  }

  readonly pinnedTool = (publicName: string): Tool | undefined => {
    const [serverName, name] =
      this.serverName === undefined ? joinedNamesOf(this.catalog).locate(publicName) : [this.serverName, publicName];
    const server = this.catalog.get(serverName);
    return isServed(server) ? server.pins.get(name)?.definition : undefined;
  };

  /** The links that all of a key's callers share, apart from those who name different users. */
  sharedOwner(features: LinkOwner['features']): LinkOwner {
    return { id: JSON.stringify([this.context.user_id, this.context.tenant_id]), features, isExclusive: false };
  }

  proxy(owner: LinkOwner, session: Proxy['session'] = {}): Proxy {
    const { agent, catalog, context } = this;
    const sourceOf = (server: CatalogServer): Source => ({
      name: server.name,
      link: linkFor(agent, owner, server),
      gate: createGate(agent, server),
      features: owner.features,
    });
    const joined: Proxy['joined'] = {
      locateTool: (name) => joinedNamesOf(catalog).locate(name),
      // A listing may have pinned new tools since the request came.
      async nameTools(server, tools) {
        const names = joinedNamesOf(await catalogOf(agent));
        return tools.map((tool) => ({ ...tool, name: names.nameOf(toolIdOf(server, tool.name)) }));
      },
      logUnknown: (name, claims) => logUnknownTool(agent, name, claims),
    };
    return {
      joined: this.serverName === undefined ? joined : undefined,
      owner: `${agent.key.id} ${this.serverName}`,
      context: { ...context, run_id: context.run_id ?? session.runId ?? dailyRunId(agent.key, context) },
      session,
      sources: () => this.servers.map(sourceOf),
      source(name) {
        const server = catalog.get(name);
        return isServed(server) ? sourceOf(server) : undefined;
      },
      pinnedTool: this.pinnedTool,
      explain: (error) => toApiError(agent.runtime, error).message,
    };
  }
}
