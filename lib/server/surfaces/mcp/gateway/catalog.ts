import type { Tool } from '@modelcontextprotocol/server';
import { activeKey, type Agent } from '@/lib/server/decision/gateway/agent';
import type { McpPin, McpServer } from '@/lib/server/platform/db/generated/client';
import { approvedOf, declinedOf } from '@/lib/server/policy/mcp-review/pins';

interface Pin extends Pick<McpPin, 'missing' | 'registry_id'> {
  /** By hash. */
  approved: Map<string, Tool>;
  /** Some client has a definition that is not approved. */
  hasUnapproved: boolean;
  /** The latest that was approved. Absent until its first review. */
  definition?: Tool;
}

export interface CatalogServer extends McpServer {
  pins: Map<string, Pin>;
  /** By tool, the hash that has already been dealt with. */
  seen: Map<string, string>;
}

/** A workspace's servers by name. It is replaced whenever the configuration changes. */
export type Catalog = Map<string, CatalogServer>;

async function load({ runtime: { db }, workspaceId }: Agent): Promise<Catalog> {
  const where = { workspace_id: workspaceId };
  const rows = await db.mcpServer.findMany({ where, orderBy: { name: 'asc' } });
  const servers = new Map(
    rows.map((row): [string, CatalogServer] => [row.id, { ...row, pins: new Map(), seen: new Map() }]),
  );
  const pins = await db.mcpPin.findMany({ where, omit: { offered: true }, orderBy: { name: 'asc' } });
  for (const pin of pins) {
    const { server_id, name, offered_hash, missing, registry_id } = pin;
    const approved = new Map(approvedOf(pin).map(({ hash, text }) => [hash, JSON.parse(text) as Tool]));
    const hasUnapproved = pin.status !== 'approved' || declinedOf(pin).length > 0;
    const server = servers.get(server_id);
    server?.pins.set(name, { approved, hasUnapproved, missing, registry_id, definition: [...approved.values()][0] });
    server?.seen.set(name, offered_hash);
  }
  return new Map([...servers.values()].map((server) => [server.name, server]));
}

/** As this replica last saw it. */
export async function catalogOf(agent: Agent): Promise<Catalog> {
  if (!agent.ledger.config) await agent.ledger.refresh();
  return agent.ledger.cached('mcp', () => load(agent));
}

/** As of now, on every replica. Throws the 401 of a key that has ended since. */
export async function freshCatalogOf(agent: Agent): Promise<Catalog> {
  activeKey(await agent.ledger.refresh(), agent.key.id, Date.now());
  return catalogOf(agent);
}
