import { notFound } from '@/lib/contracts/errors';
import { scimEndpoints } from '@/lib/contracts/scim';
import { assertSound, validate } from '@/lib/contracts/validate';
import { type Route, workspaceRoute } from '@/lib/server/decision/route';
import type { Scope } from '@/lib/server/decision/scope';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { readJson } from '@/lib/server/platform/http/read-json';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import { jsonObject, writable } from './attributes';
import { RESOURCE_TYPES, SCHEMAS, SERVICE_PROVIDER_CONFIG } from './discovery';
import { groupStore } from './group-store';
import { readPatch } from './patch';
import { type Attributes, listReply, type Resource, scimFailure, scimReply, type Store } from './protocol';
import { locationOf, present, project, search } from './search';
import { userStore } from './user-store';

async function sentIn(request: Incoming): Promise<Attributes> {
  const body = await readJson(request);
  assertSound(body);
  return writable(validate(jsonObject, body));
}

function routesOf(store: Store): Route[] {
  const { list, create, get, replace, patch, remove } = scimEndpoints[store.type];
  const answer = (scope: Scope, { query }: Incoming, resource: Resource, status?: number): Reply =>
    scimReply(project(present(scope, store, resource), query), status, {
      location: locationOf(scope, store, resource.id),
    });
  return [
    workspaceRoute(list, ({ scope, request }) => search(scope, store, request.query)),
    workspaceRoute(create, async ({ scope, request }) =>
      answer(scope, request, await store.create(scope, await sentIn(request)), 201),
    ),
    workspaceRoute(get, async ({ scope, request, params }) =>
      answer(scope, request, await store.get(scope, params.id)),
    ),
    workspaceRoute(replace, async ({ scope, request, params }) => {
      const sent = await sentIn(request);
      return answer(scope, request, await store.change(scope, params.id, () => sent));
    }),
    workspaceRoute(patch, async ({ scope, request, params }) =>
      answer(scope, request, await store.change(scope, params.id, readPatch(await sentIn(request)))),
    ),
    workspaceRoute(remove, ({ scope, params }) => store.remove(scope, params.id)),
  ];
}

function oneOf(documents: { id: string }[], id: string): Reply {
  const found = documents.find((document) => document.id === id);
  if (!found) throw notFound('document');
  return scimReply(found);
}

function withScimErrors(route: Route): Route {
  return {
    endpoint: route.endpoint,
    handle: (runtime, request, params) =>
      route.handle(runtime, request, params).catch((error: unknown) => scimFailure(toApiError(runtime, error))),
  };
}

export const scimRoutes = [
  ...routesOf(userStore),
  ...routesOf(groupStore),
  workspaceRoute(scimEndpoints.config, () => scimReply(SERVICE_PROVIDER_CONFIG)),
  workspaceRoute(scimEndpoints.resourceTypes, () => listReply(RESOURCE_TYPES)),
  workspaceRoute(scimEndpoints.resourceType, ({ params }) => oneOf(RESOURCE_TYPES, params.id)),
  workspaceRoute(scimEndpoints.schemas, () => listReply(SCHEMAS)),
  workspaceRoute(scimEndpoints.schema, ({ params }) => oneOf(SCHEMAS, params.id)),
].map(withScimErrors);
