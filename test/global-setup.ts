import path from 'node:path';
import type { TestProject } from 'vitest/node';
import { hasPostgres } from '../scripts/checks/find-programs.js';
import { useCluster } from './postgres-cluster';
import { buildCli, createStorage, type DatabaseKind, spawnServer, type Variables } from './server-process';

declare module 'vitest' {
  interface ProvidedContext {
    /** `clusterUrl` is empty on a machine without PostgreSQL. */
    setup: { cli: string; database: DatabaseKind; clusterUrl: string };
    sharedServer: { url: string; env: Variables; logFile: string };
  }
}

/** Integration projects share one server each. System tests start their own. */
export default async function setup(project: TestProject) {
  const cleanups: (() => unknown)[] = [];
  const teardown = async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  };
  try {
    const { cli, remove } = await buildCli(project.name === 'system');
    cleanups.push(remove);
    // The coding agents' tests have a network of their own, from which no cluster can be reached.
    const wantsCluster = project.name === 'postgres' || (project.name !== 'clients' && hasPostgres());
    const cluster = wantsCluster ? await useCluster() : undefined;
    if (cluster) cleanups.push(cluster.remove);
    const clusterUrl = cluster?.url ?? '';
    const database = cluster && project.name !== 'embedded' ? 'postgres' : 'embedded';
    project.provide('setup', { cli, database, clusterUrl });
    if (project.name !== 'postgres' && project.name !== 'embedded') return teardown;

    const storage = await createStorage(database, clusterUrl);
    cleanups.push(storage.remove);
    const logFile = path.join(storage.folder, 'server.log');
    const server = await spawnServer(cli, storage.env, logFile);
    cleanups.push(async () => {
      await server.stop('SIGKILL');
      const errors = server
        .logs()
        .split('\n')
        .filter((line) => /"level":"(error|fatal)"/.test(line));
      if (errors.length > 0) console.error(`The ${database} server logged errors:\n${errors.slice(0, 10).join('\n')}`);
    });
    project.provide('sharedServer', { url: server.url, env: server.env, logFile });
    return teardown;
  } catch (error) {
    await teardown();
    throw error;
  }
}
