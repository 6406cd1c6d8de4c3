import {
  type CompleteRequestParams,
  type GetPromptRequestParams,
  isSpecType,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  type ServerContext,
  UriTemplate,
} from '@modelcontextprotocol/server';
import type { ListMethod } from '../upstream/list-pages';
import { gather, patiently } from './gather';
import { govern, unknownName } from './govern';
import { type Proxy, promptName, resolveName, type Source } from './proxy';
import { forwardedMeta, forwardedResult } from './request-meta';
import { withCaller } from './with-caller';

const LOOKUP_TIMEOUT_MS = 30_000;

type Kind = 'resource' | 'prompt';

async function mayUse(proxy: Proxy, source: Source, kind: Kind): Promise<boolean> {
  return (await source.gate.offer({ kind, context: proxy.context })).allowed;
}

async function listOf(proxy: Proxy, source: Source, method: ListMethod): Promise<unknown[]> {
  if (!(await mayUse(proxy, source, method === 'prompts/list' ? 'prompt' : 'resource'))) return [];
  const listing = source.link.list(method);
  return proxy.joined ? ((await patiently(proxy, listing)) ?? []) : listing;
}

export function listContent(proxy: Proxy, method: ListMethod): Promise<unknown[]> {
  return gather(proxy, (source) => listOf(proxy, source, method));
}

export function listPrompts(proxy: Proxy): Promise<Prompt[]> {
  return gather(proxy, async (source) => {
    const prompts = (await listOf(proxy, source, 'prompts/list')).filter(isSpecType.Prompt);
    return prompts.map((prompt) => ({ ...prompt, name: promptName(proxy, source, prompt.name) }));
  });
}

async function lists(proxy: Proxy, source: Source, uri: string): Promise<boolean> {
  const [resources, templates] = await Promise.all([
    listOf(proxy, source, 'resources/list'),
    listOf(proxy, source, 'resources/templates/list'),
  ]);
  // Matching a server's template would run a pattern of its making, so the fixed beginning decides.
  const fits = (template: string): boolean =>
    UriTemplate.isTemplate(template) ? uri.startsWith(template.split('{')[0] ?? '') : uri === template;
  return (
    resources.filter(isSpecType.Resource).some((resource) => resource.uri === uri) ||
    templates.filter(isSpecType.ResourceTemplate).some(({ uriTemplate }) => fits(uriTemplate))
  );
}

/** URIs keep their spelling, since tool results link to them; among several servers, the one that lists a URI owns it. */
async function ownerOf(proxy: Proxy, uri: string): Promise<Source> {
  const having = (test: (source: Source) => Promise<boolean>): Promise<Source[]> =>
    gather(proxy, async (source) => ((await test(source)) ? [source] : []));
  let owners = proxy.joined ? await having((source) => mayUse(proxy, source, 'resource')) : proxy.sources();
  if (owners.length > 1) owners = await having((source) => lists(proxy, source, uri));
  const [owner, rival] = owners;
  if (!owner) throw unknownName({ kind: 'resource', name: uri });
  if (!rival) return owner;
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `Both ${owner.name} and ${rival.name} serve ${uri}. Use that server's own endpoint.`,
  );
}

export async function readResource(proxy: Proxy, ctx: ServerContext, uri: string): Promise<Result> {
  const source = await ownerOf(proxy, uri);
  const use = { kind: 'resource', name: uri, context: proxy.context } as const;
  const params = (replaced?: Record<string, unknown>): Record<string, unknown> => ({
    uri,
    ...replaced,
    ...forwardedMeta(ctx),
  });
  return withCaller(proxy, ctx, uri, (caller) => govern({ source, use, method: 'resources/read', params }, caller));
}

export function getPrompt(proxy: Proxy, ctx: ServerContext, request: GetPromptRequestParams): Promise<Result> {
  const target = resolveName(proxy, 'prompt', request.name);
  if (!target) throw unknownName({ kind: 'prompt', name: request.name });
  const { source, name } = target;
  const use = { kind: 'prompt', name, arguments: request.arguments, context: proxy.context } as const;
  const params = (replaced?: Record<string, unknown>): Record<string, unknown> => ({
    name,
    arguments: request.arguments,
    ...replaced,
    ...forwardedMeta(ctx),
  });
  return withCaller(proxy, ctx, request.name, (caller) =>
    govern({ source, use, method: 'prompts/get', params }, caller),
  );
}

async function requireUse(proxy: Proxy, source: Source, kind: Kind): Promise<void> {
  if (await mayUse(proxy, source, kind)) return;
  throw new ProtocolError(ProtocolErrorCode.InvalidRequest, `This key may not use the ${kind}s of "${source.name}".`);
}

export async function complete(proxy: Proxy, { ref, argument, context }: CompleteRequestParams): Promise<Result> {
  const target =
    ref.type === 'ref/prompt' ? resolveName(proxy, 'prompt', ref.name) : { source: await ownerOf(proxy, ref.uri) };
  if (!target) throw unknownName({ kind: 'prompt', name: 'name' in ref ? ref.name : '' });
  await requireUse(proxy, target.source, ref.type === 'ref/prompt' ? 'prompt' : 'resource');
  const params = { ref: 'name' in target ? { ...ref, name: target.name } : ref, argument, context };
  const request = { method: 'completion/complete', params, timeoutMs: LOOKUP_TIMEOUT_MS };
  return forwardedResult(await target.source.link.read((connection) => connection.request(request)));
}

export async function setSubscription(proxy: Proxy, uri: string, isWanted: boolean): Promise<Result> {
  const source = await ownerOf(proxy, uri);
  await requireUse(proxy, source, 'resource');
  await (isWanted ? source.link.subscribe(uri) : source.link.unsubscribe(uri));
  return {};
}
