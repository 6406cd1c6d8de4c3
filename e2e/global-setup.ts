import { serveConsole } from './serve-console';

/** E2E_URL aims the tests at a running server whose owner is `OWNER`, such as one under `npm run dev`. */
export default async function setup() {
  if (process.env.E2E_URL) return undefined;
  const server = await serveConsole();
  process.env.E2E_URL = server.url;
  return server.remove;
}
