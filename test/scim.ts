import { randomUUID } from 'node:crypto';
import { httpClient } from './http-client';

const CORE = 'urn:ietf:params:scim:schemas:core:2.0';

/** An identity provider's side of SCIM; relative paths start at /scim/v2. */
export function scimClient({ url, token }: { url: string; token?: string }) {
  const client = httpClient(url, token, '/scim/v2');
  const headers = { 'content-type': 'application/scim+json; charset=utf-8' };
  return {
    ...client,
    addUser: (userName = `${randomUUID()}@example.com`, more: object = {}) =>
      client.ok.post('/Users', { schemas: [`${CORE}:User`], userName, active: true, ...more }, headers),
    addGroup: (displayName: string, ...ids: string[]) =>
      client.ok.post(
        '/Groups',
        { schemas: [`${CORE}:Group`], displayName, members: ids.map((value) => ({ value })) },
        headers,
      ),
    change: (path: string, ...Operations: object[]) =>
      client.patch(path, { schemas: ['urn:ietf:params:scim:api:messages:2.0:PatchOp'], Operations }, headers),
    find: (path: string, filter: string) => client.ok.get(`${path}?${new URLSearchParams({ filter })}`),
  };
}
