import { openApiEndpoint } from '@/lib/contracts/openapi';
import { jsonReply, type Reply } from '@/lib/server/http/message';
import { openRoute, type Route } from '@/lib/server/http/route';
import { packageVersion } from '@/lib/server/package-root';
import { describeApi } from './document';

/** Takes a function, since this route is one of those it describes. */
export function openApiRoute(allRoutes: () => Route[]): Route {
  let reply: Reply | undefined;
  return openRoute(openApiEndpoint, ({ runtime }) => {
    const endpoints = allRoutes().map(({ endpoint }) => endpoint);
    return (reply ??= jsonReply(describeApi(endpoints, { url: runtime.env.publicUrl, version: packageVersion })));
  });
}
