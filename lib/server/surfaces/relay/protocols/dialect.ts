import type { ProviderProtocol } from '@/lib/contracts/providers';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { type Failure, refusal } from './failure';
import type { Json } from './json';
import type { Protocol } from './protocol';
import type { Tokens, Usage } from './usage';

/** A client's request. `params` come from the route's path, and a multipart body shows only its `model`. */
export interface Asked {
  params: Record<string, string>;
  query: URLSearchParams;
  body: Json;
}

/** What a request is for, and where it goes. */
export interface Target {
  model: unknown;
  stream: boolean;
  /** Appended to the provider's base URL. */
  path: string;
  query: string;
  /** The request as it is to be read and sent, if not as it came. */
  body?: Json;
}

interface RelayedRoute {
  /** Where clients post. `{name}` takes one segment. */
  path: string;
  summary: string;
  target(asked: Asked): Target;
}

/** A route whose replies may hold tool calls. */
export interface ConversationRoute extends RelayedRoute {
  protocol: Protocol;
  /** The relay writes server-sent events. This gives the framing that the client reads, if it is another. */
  framing?(request: Incoming): Framing | undefined;
}

/** How one stream's events go on the wire. */
export interface Framing {
  contentType: string;
  event(data: Json): string | Uint8Array;
  /** What the client reads and ignores. */
  keepAlive: string | Uint8Array;
  end?(): string;
}

/** A route whose replies hold no tool calls. */
export interface PlainRoute extends RelayedRoute {
  scope?: 'model:embeddings';
  /** What the provider uses when the request names no model. */
  defaultModel?: string;
  /** Providers do not charge for it. */
  free?: true;
  /** What is reserved, and charged if the reply reports nothing, given the tokens that the request's size suggests. */
  estimate?(request: Json, inputTokens: number): Usage;
  /** Reads the reply's `usage`. */
  tokensOf?(usage: Json): Tokens;
}

export type Model = Json & { id: string };

interface ModelList {
  path: string;
  query?: string;
  /** Undefined if the provider's answer is no list of models. */
  read(body: Json): Model[] | undefined;
}

/** How clients are told of models. */
export interface Catalog {
  /** Beside `/v1/models`, which several dialects have. */
  paths?: string[];
  /** A model that an admin named in full, in the form that the provider would list it. */
  named(id: string, provider: { name: string; created_at: Date }): Model;
  page(models: Model[]): Json;
}

/** A question of Sluice's own, such as the reviewer's. */
interface OwnQuestion {
  model: string;
  instructions: string;
  text: string;
  outputTokens: number;
}

/** A provider's base URL in parts, and what else says where it is. */
export interface Site {
  origin: string;
  basePath: string;
  query: string;
  region: string | null;
}

export interface Address {
  origin: string;
  path: string;
  query: string;
}

/** A request to a provider, complete but for its credentials. */
export interface Outgoing extends Address {
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

/** A provider's answer with a status that is no success. */
export interface Rejection {
  status: number;
  error: Json;
  header(name: string): string;
}

/** All that is particular to one maker's API, towards its clients and towards its providers. */
export interface Dialect {
  name: ProviderProtocol;
  conversations: ConversationRoute[];
  plainRoutes: PlainRoute[];
  /** Every other path under these is refused in this dialect's form. */
  roots?: string[];
  models: ModelList;
  catalog?: Catalog;
  /** The plainest request that asks it, and the protocol that reads its reply. */
  ask(question: OwnQuestion): { path: string; body: Json; protocol: Protocol };
  /** Tells its clients from the others on a path that several dialects have. */
  recognizes?(request: Incoming): boolean;
  /** The places in which its SDKs put their key. */
  keysIn(request: Incoming): (string | undefined)[];
  /** Where a target is at this provider, as far as that differs from its path after the base URL. */
  locate?(site: Site, target: { path: string; query: string; model?: string }): Partial<Address>;
  /** The headers that carry the provider's own key. */
  credentials(apiKey: string, request: Outgoing, site: Site): Record<string, string> | Promise<Record<string, string>>;
  /** What is wrong with a key that could never work, as the field to mend and how. */
  flawIn?(apiKey: string, site: Site): [field: string, problem: string] | undefined;
  /** What an error says beyond its body and status. A 401 is always about the key. */
  readRejection?(rejection: Rejection): { isAboutKey: boolean; error?: Json };
  /** Turns a provider's stream into server-sent events, if it has another framing. */
  unframe?(chunks: AsyncIterable<Buffer>, contentType: string): AsyncIterable<Buffer> | undefined;
  defaultHeaders: Record<string, string>;
  forwardedHeaders: string[];
  keepAlive: string;
  errorBody(failure: Failure): Json;
  errorHeaders?(failure: Failure): Reply['headers'];
}

/** For an API whose body names the model and asks for a stream. */
export const targetInBody =
  (path: string): RelayedRoute['target'] =>
  ({ body, query }) => ({ model: body.model, stream: body.stream === true, path, query: query.toString() });

/** A client's text as one segment of a provider's path, which it must not be able to leave. */
export function segmentOf(text = ''): string {
  if (/(?:^|[/\\])\.{1,2}(?:$|[/\\])/.test(text))
    throw refusal(400, 'invalid_request', 'The path has "." or ".." where a name should be.');
  return encodeURIComponent(text);
}
