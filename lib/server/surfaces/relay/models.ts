import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { Runtime } from '@/lib/server/decision/runtime';
import { DIALECTS } from './dialects';
import type { Dialect, Model } from './protocols/dialect';
import { refusal, RelayError } from './protocols/failure';
import { parseObject } from './protocols/json';
import { brokenReply } from './protocols/read-stream';
import { routerOf, type Upstream } from './providers/routing';
import { callProvider, readAll } from './upstream';

const LIST_TIMEOUT_MS = 10_000;

export async function fetchModels(runtime: Runtime, upstream: Upstream): Promise<Model[]> {
  const { path, query, read } = DIALECTS[upstream.protocol].models;
  const { chunks } = await callProvider(runtime, upstream, { method: 'GET', path, query, timeoutMs: LIST_TIMEOUT_MS });
  const models = read(parseObject((await readAll(chunks)).toString()) ?? {});
  if (!models) throw brokenReply(`The provider "${upstream.name}" answered, but not with a list of models.`);
  return models;
}

/** Models that were named in full exist whether or not the provider lists them. */
function namedModels({ catalog }: Dialect, upstream: Upstream): Model[] {
  return upstream.models.filter((glob) => !/[*?]/.test(glob)).flatMap((id) => catalog?.named(id, upstream) ?? []);
}

/** Every model that a request in this dialect would be routed to. A provider that is down leaves the others listed. */
async function listModels(agent: Agent, dialect: Dialect): Promise<Model[]> {
  if (agent.key.mode === 'enforce' && !agent.key.scopes.some((scope) => scope.startsWith('model:'))) {
    throw refusal(403, 'missing_scope', 'This key has no model scope. An admin can add model:chat to it.');
  }
  const router = await routerOf(agent);
  const lists = router.upstreams
    .filter(({ protocol }) => protocol === dialect.name)
    .map(async (upstream) => {
      const listed = await fetchModels(agent.runtime, upstream).catch((error: unknown) => {
        if (error instanceof RelayError) return [];
        throw error;
      });
      return [...namedModels(dialect, upstream), ...listed].filter(
        ({ id }) => router.upstreamFor(id, dialect.name) === upstream,
      );
    });
  return [...new Map((await Promise.all(lists)).flat().map((model) => [model.id, model])).values()];
}

export async function modelPage(agent: Agent, dialect: Dialect): Promise<unknown> {
  return dialect.catalog?.page(await listModels(agent, dialect));
}

export async function oneModel(agent: Agent, dialect: Dialect, wanted: string | undefined): Promise<Model> {
  const model = (await listModels(agent, dialect)).find(({ id }) => id === wanted);
  if (!model) throw refusal(404, 'model_not_found', 'No provider of this workspace lists that model.');
  return model;
}
