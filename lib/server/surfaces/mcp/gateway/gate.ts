import type { Tool } from '@modelcontextprotocol/server';
import { ApiError } from '@/lib/contracts/errors';
import type { McpInspection, McpOffer, McpOfferRequest } from '@/lib/contracts/mcp-gateway';
import { MCP_LIMITS } from '@/lib/contracts/mcp-servers';
import { replyToApprover } from '@/lib/server/decision/approvals/agent-side';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { judgeOffers } from '@/lib/server/decision/gateway/offers';
import { reportResult } from '@/lib/server/decision/gateway/results';
import { waitForApproval } from '@/lib/server/decision/gateway/wait';
import { type Listed, readListing } from '@/lib/server/policy/mcp-review/listing';
import type { Gate } from '../proxy/proxy';
import { CONTENT_TOOLS, toolIdOf } from '../servers/content-tools';
import { reconcile } from '../servers/reconcile';
import { admit } from './admit';
import { catalogOf, type CatalogServer, freshCatalogOf } from './catalog';

// Leaves room for the names of tools that could not be registered.
const MAX_SEEN = 2 * MCP_LIMITS.toolsPerServer;

export function compareWithPins({ pins }: CatalogServer, tools: Map<string, Listed>): McpInspection {
  const valid = [...tools.values()].filter(({ problem }) => !problem);
  return {
    intact: valid.filter(({ name, hash }) => pins.get(name)?.approved.has(hash)).map(({ name }) => name),
    hashes: valid.map(({ name, hash }) => [name, hash]),
  };
}

async function offer(
  agent: Agent,
  server: CatalogServer,
  { kind, names, hashes = [], context }: McpOfferRequest,
): Promise<McpOffer> {
  const permitted = async (candidates: string[]): Promise<string[]> => {
    const offers = candidates.map((name) => ({ name: toolIdOf(server, name) }));
    const decisions = await judgeOffers(agent, offers, context, 'mcp');
    return candidates.filter((_, index) => decisions[index]?.verdict !== 'deny');
  };
  if (kind !== 'tool') {
    const { name, allowance } = CONTENT_TOOLS[kind];
    return { allowed: server[allowance] && (await permitted([name])).length > 0, tools: [] };
  }
  const { pins } = server;
  const listed = names ?? [...pins.keys()].filter((name) => !pins.get(name)?.missing);
  const hashOf = new Map(hashes);
  const definitionOf = (name: string): Tool | undefined =>
    hashOf.has(name) ? pins.get(name)?.approved.get(hashOf.get(name) ?? '') : pins.get(name)?.definition;
  const tools = (await permitted(listed.filter(definitionOf))).flatMap((name) => definitionOf(name) ?? []);
  if (agent.key.mode !== 'observe') return { allowed: tools.length > 0, tools };
  // Observing must not take an agent's tools away, and a review can come later.
  const unreviewed = [...hashOf.keys()].filter((name) => pins.has(name) && !definitionOf(name));
  return { allowed: true, tools, as_listed: await permitted(unreviewed) };
}

/** The firewall for one key and one server, as that server was set up when the request came. */
export function createGate(agent: Agent, { id, name, access_version }: CatalogServer): Gate {
  const { runtime } = agent;

  async function current(read = catalogOf): Promise<CatalogServer> {
    const server = (await read(agent)).get(name);
    if (server?.id === id && server.enabled && server.access_version === access_version) return server;
    throw new ApiError(
      'conflict',
      `The settings of the MCP server "${name}" have just changed, so nothing was sent to it. Try again.`,
    );
  }

  return {
    async inspect(listing) {
      const server = await current(freshCatalogOf);
      const tools = readListing(listing.tools);
      const unseen = [...tools.values()].filter((tool) => server.seen.get(tool.name) !== tool.hash);
      await reconcile(runtime, server, unseen);
      for (const tool of unseen)
        if (server.seen.size < MAX_SEEN || server.pins.has(tool.name)) server.seen.set(tool.name, tool.hash);
      return compareWithPins(server, tools);
    },
    offer: async (request) => offer(agent, await current(), request),
    async admit(use) {
      const admission = await admit(agent, await current(), use);
      // Deciding has brought this replica up to date, so a server that another one turned off is now known to be.
      if (admission.outcome === 'allowed')
        await current().catch(async (error: unknown) => {
          await reportResult(agent, { decision_id: admission.decision_id, error: 'Nothing was sent to the server.' });
          throw error;
        });
      return admission;
    },
    async waitForApproval(approvalId, waitMs, signal) {
      return { ...(await waitForApproval(agent, approvalId, { waitMs, signal })), isLast: runtime.stopping.aborted };
    },
    replyToApprover: (approvalId, message) => replyToApprover(agent, approvalId, message),
    async report(result) {
      await reportResult(agent, result);
    },
  };
}
