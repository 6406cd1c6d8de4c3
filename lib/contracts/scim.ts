import type { Endpoint, Method } from './endpoint';

export const SCIM_PATH = '/scim/v2';

interface ScimEndpoint<Path extends string> extends Pick<Endpoint, 'method' | 'summary' | 'unchecked'> {
  path: `${typeof SCIM_PATH}${Path}`;
  access: 'members:write';
}

const scim = <Path extends string>(method: Method, path: Path, summary: string): ScimEndpoint<Path> => ({
  method,
  path: `${SCIM_PATH}${path}`,
  summary,
  access: 'members:write',
  unchecked: 'request',
});

type Collection = Record<'list' | 'create', ScimEndpoint<string>> &
  Record<'get' | 'replace' | 'patch' | 'remove', ScimEndpoint<'/Users/{id}' | '/Groups/{id}'>>;

const collection = (path: '/Users' | '/Groups', noun: string): Collection => ({
  list: scim('GET', path, `List or filter ${noun}s`),
  create: scim('POST', path, `Provision a ${noun}`),
  get: scim('GET', `${path}/{id}`, `Read a ${noun}`),
  replace: scim('PUT', `${path}/{id}`, `Replace a ${noun}`),
  patch: scim('PATCH', `${path}/{id}`, `Change a ${noun}`),
  remove: scim('DELETE', `${path}/{id}`, `Delete a ${noun}`),
});

export const scimEndpoints = {
  User: collection('/Users', 'user'),
  Group: collection('/Groups', 'group'),
  config: scim('GET', '/ServiceProviderConfig', 'Learn which parts of SCIM are served'),
  resourceTypes: scim('GET', '/ResourceTypes', 'List the kinds of resource'),
  resourceType: scim('GET', '/ResourceTypes/{id}', 'Read a kind of resource'),
  schemas: scim('GET', '/Schemas', 'List the attributes that Sluice reads'),
  schema: scim('GET', '/Schemas/{id}', 'Read a schema'),
};
