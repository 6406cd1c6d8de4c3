import { existsSync } from 'node:fs';
import type { RequestListener, Server } from 'node:http';
import path from 'node:path';
import { OperatorError } from '../operator-error';
import { packageRoot } from '../package-root';
import type { Runtime } from '../runtime';
import { setPageHeaders } from './page-headers';

/** Starts Next inside this process, and gives the listener for everything that is not the API's. */
export async function openConsole(
  { env, logger }: Runtime,
  httpServer: Server,
  dev: boolean,
): Promise<RequestListener> {
  if (!dev && !existsSync(path.join(packageRoot, '.next', 'BUILD_ID'))) {
    throw new OperatorError(
      'The console is not built. Run "npm run build", or add --no-console to serve the API alone.',
    );
  }
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({ dev, dir: packageRoot, hostname: env.host, port: env.port, httpServer });
  await app.prepare();
  const render = app.getRequestHandler();
  const https = env.publicUrl.startsWith('https:');
  return (req, res) => {
    setPageHeaders(req, res, { dev, https });
    render(req, res).catch((err: unknown) => {
      logger.error({ err }, 'a page failed');
      res.destroy();
    });
  };
}
