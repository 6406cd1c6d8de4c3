import path from 'node:path';
import { useCluster } from '../postgres-cluster';
import { buildCli, createStorage, spawnServer } from '../server-process';
import { createWorkspace, type TestWorkspace } from '../workspace';

/** Runs a script's work against a Sluice of its own, on PostgreSQL. */
export async function withOwnSluice(work: (ws: TestWorkspace) => Promise<void>) {
  const cleanups: (() => unknown)[] = [];
  try {
    const { cli, remove } = await buildCli();
    cleanups.push(remove);
    const cluster = await useCluster();
    cleanups.push(cluster.remove);
    const storage = await createStorage('postgres', cluster.url);
    cleanups.push(storage.remove);
    const server = await spawnServer(cli, storage.env, path.join(storage.folder, 'server.log'));
    cleanups.push(() => server.stop());
    await work(await createWorkspace(server.url));
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}

/** Adds a server, and lets every one of its tools run with no approval. */
export async function allowServer(ws: TestWorkspace, name: string, url: string) {
  const everything = { allow_resources: true, allow_prompts: true, allow_sampling: true };
  const { id } = await ws.ok.post('/firewall/mcp_servers', { name, url, owner_team: 'Checks', ...everything });
  const { added } = await ws.ok.post(`/firewall/mcp_servers/${id}/sync`);
  const risk_tiers = Object.fromEntries(added.map((tool: string) => [tool, 'read_only']));
  await ws.ok.post(`/firewall/mcp_servers/${id}/approve`, { tools: 'all', risk_tiers });
  return added as string[];
}
