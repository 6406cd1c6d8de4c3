import { mcpServerName } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';

const GATEWAY = '/api/v1/firewall/mcp';

/** One of the gateway's endpoints. */
export interface Resource {
  /** Null for the endpoint that joins all servers. */
  server: string | null;
}

export const resourcePath = ({ server }: Resource): string =>
  server === null ? GATEWAY : `${GATEWAY}/${encodeURIComponent(server)}`;

export const originOf = ({ env }: Runtime): string => new URL(env.publicUrl).origin;

export const resourceUrl = (runtime: Runtime, resource: Resource): string => originOf(runtime) + resourcePath(resource);

/** It does not say whether such a server exists: names belong to workspaces, and the asker is still unknown. */
export function resourceAt(runtime: Runtime, url: string): Resource | undefined {
  const gateway = resourceUrl(runtime, { server: null });
  if (url === gateway) return { server: null };
  const server = url.slice(gateway.length + 1);
  return url.startsWith(`${gateway}/`) && mcpServerName.safeParse(server).success ? { server } : undefined;
}
