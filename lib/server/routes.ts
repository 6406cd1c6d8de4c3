import { identityRoutes } from './auth/routes';
import type { Route } from './http/route';
import { openApiRoute } from './openapi/route';
import { operationsRoutes } from './operations/routes';

/** The whole API. */
export const routes: Route[] = [
  // One area a line.
  ...operationsRoutes,
  ...identityRoutes,
  openApiRoute(() => routes),
];
