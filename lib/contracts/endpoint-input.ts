import type { BodyInputOf, Endpoint, ParamsOf, QueryInputOf } from './endpoint';

type Params<E extends Endpoint> = keyof ParamsOf<E> extends never ? unknown : { params: ParamsOf<E> };
type Body<E extends Endpoint> = E extends { body: object } ? { body: BodyInputOf<E> } : unknown;

/** What a caller gives an endpoint. */
export type ApiInput<E extends Endpoint> = Params<E> & Body<E> & { query?: QueryInputOf<E> };

export function withQuery(path: string, query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function urlOf<E extends Endpoint>(endpoint: E, input?: ApiInput<E>): string {
  const { params = {}, query = {} } = (input ?? {}) as { params?: Record<string, string>; query?: object };
  const path = endpoint.path.replace(/\{(\w+)\*?\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
  return withQuery(path, query);
}

export function bodyOf<E extends Endpoint>(input?: ApiInput<E>): string | undefined {
  return JSON.stringify((input as { body?: unknown } | undefined)?.body);
}
