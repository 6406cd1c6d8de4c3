import { ApiError, invalidField } from '@/lib/contracts/errors';
import { assertSound } from '@/lib/contracts/validate';
import type { Logger } from '@/lib/server/platform/logger';
import { inflated } from './content-encoding';
import { type Handler, type Incoming, jsonReply, type Reply } from './message';
import type { Route } from './route';
import { toApiError } from './to-api-error';

export interface Api {
  /** Whether the path is the API's, as opposed to a page. */
  owns(path: string): boolean;
  /** Never rejects. */
  handle: Handler;
}

const API_PATH = /^\/(?:api|v1)\//;

function patternOf(path: string): RegExp {
  const source = path
    .replaceAll('.', '\\.')
    .replace(/\{(\w+)(\*?)\}/g, (_, name: string, rest: string) => `(?<${name}>${rest ? '.+' : '[^/]+'})`);
  return new RegExp(`^${source}$`);
}

function decodeParam([name, encoded]: [string, string]): [string, string] {
  let value: string;
  try {
    value = decodeURIComponent(encoded);
  } catch {
    throw invalidField(name, 'is not valid percent-encoded text');
  }
  assertSound(value, name);
  return [name, value];
}

function errorReply(error: ApiError): Reply {
  if (error.status === 401) return jsonReply(error.toBody(), 401, { 'www-authenticate': 'Bearer' });
  const retryable = error.status === 429 || error.status === 503;
  return jsonReply(error.toBody(), error.status, retryable ? { 'retry-after': '1' } : undefined);
}

export function createApi<Runtime extends { logger: Logger }>(
  runtime: Runtime,
  routes: readonly Route<Runtime>[],
): Api {
  const hasParams = ({ endpoint }: Route<Runtime>): boolean => endpoint.path.includes('{');
  const isCatchAll = ({ endpoint }: Route<Runtime>): number => Number(endpoint.path.endsWith('*}'));
  const fixed = new Map(
    routes
      .filter((route) => !hasParams(route))
      .map((route) => [`${route.endpoint.method} ${route.endpoint.path}`, route]),
  );
  const fixedPaths = new Set([...fixed.values()].map(({ endpoint }) => endpoint.path));
  const patterned = routes
    .filter(hasParams)
    .sort((a, b) => isCatchAll(a) - isCatchAll(b))
    .map((route) => ({ route, pattern: patternOf(route.endpoint.path) }));
  const elsewhere = patterned.filter(({ route }) => !API_PATH.test(route.endpoint.path));

  function dispatch(request: Incoming): Promise<Reply> {
    const { path } = request;
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const exact = fixed.get(`${method} ${path}`);
    if (exact) return exact.handle(runtime, request, {});
    let knownPath = fixedPaths.has(path);
    for (const { route, pattern } of patterned) {
      const params = pattern.exec(path)?.groups;
      if (!params) continue;
      if (route.endpoint.method === method)
        return route.handle(runtime, request, Object.fromEntries(Object.entries(params).map(decodeParam)));
      knownPath = true;
    }
    if (knownPath) throw new ApiError('method_not_allowed', `This route does not take ${method}.`);
    throw new ApiError('not_found', 'No such route. The API reference lists them all.');
  }

  return {
    owns: (path) => API_PATH.test(path) || fixedPaths.has(path) || elsewhere.some(({ pattern }) => pattern.test(path)),
    async handle(request): Promise<Reply> {
      try {
        return await dispatch(inflated(request));
      } catch (error) {
        return errorReply(toApiError(runtime, error));
      }
    },
  };
}
