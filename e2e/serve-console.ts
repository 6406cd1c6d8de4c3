import path from 'node:path';
import { createStorage, spawnServer, type Variables } from '../test/server-process';

const BUILT_CLI = path.join(import.meta.dirname, '..', 'dist', 'server', 'sluice.js');

/** The built product, console included, on an embedded database of its own. */
export async function serveConsole(env: Variables = {}) {
  const storage = await createStorage('embedded', '');
  const server = await spawnServer(BUILT_CLI, { ...storage.env, ...env }, path.join(storage.folder, 'server.log'), []);
  return {
    ...server,
    async remove() {
      await server.stop('SIGKILL');
      await storage.remove();
    },
  };
}
