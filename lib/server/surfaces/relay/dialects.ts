import type { ProviderProtocol } from '@/lib/contracts/providers';
import type { Incoming } from '@/lib/server/platform/http/message';
import { anthropic } from './protocols/anthropic';
import { bedrock } from './protocols/bedrock';
import type { Dialect } from './protocols/dialect';
import { gemini } from './protocols/gemini';
import { openai } from './protocols/openai';

/** One line for each folder of `protocols`. */
export const DIALECTS: Record<ProviderProtocol, Dialect> = {
  openai,
  anthropic,
  gemini,
  bedrock,
};

/** For a path that several dialects have. Most servers and clients speak OpenAI's. */
export const dialectOf = (request: Incoming): Dialect =>
  Object.values(DIALECTS).find((dialect) => dialect.recognizes?.(request)) ?? openai;

/** A function does not cross threads, so a route goes by its path. */
export function routeAt<Route extends { path: string }>(routes: Route[], path: string): Route {
  const route = routes.find((listed) => listed.path === path);
  if (!route) throw new Error(`No dialect has the route ${path}.`);
  return route;
}
