import { ApiError } from '@/lib/contracts/errors';
import type { Scope } from '@/lib/server/decision/scope';
import { jsonReply, type Reply } from '@/lib/server/platform/http/message';

const MESSAGES = 'urn:ietf:params:scim:api:messages:2.0';
export const CORE = 'urn:ietf:params:scim:schemas:core:2.0';
export const MAX_RESULTS = 1000;

export type Attributes = Record<string, unknown>;

export interface Resource {
  id: string;
  attributes: Attributes;
  created_at: Date;
  updated_at: Date;
}

/** A filter's single comparison, in lower case, by which a store may leave out what cannot match. */
export interface Lookup {
  attribute: string;
  value: string;
}

export interface Store {
  type: 'User' | 'Group';
  list(scope: Scope, lookup?: Lookup): Promise<Resource[]>;
  get(scope: Scope, id: string): Promise<Resource>;
  create(scope: Scope, attributes: Attributes): Promise<Resource>;
  /** `edit` runs under the workspace's lock, so that changes sent side by side are all kept. */
  change(scope: Scope, id: string, edit: (before: Attributes) => Attributes): Promise<Resource>;
  remove(scope: Scope, id: string): Promise<undefined>;
}

/** A refusal with one of the `scimType` words of RFC 7644. */
export class ScimRefusal extends ApiError {
  constructor(
    readonly scimType: 'invalidFilter' | 'invalidPath' | 'invalidSyntax' | 'noTarget' | 'mutability',
    message: string,
  ) {
    super('invalid_request', message);
  }
}

const SCIM_TYPES: Partial<Record<ApiError['code'], string>> = {
  invalid_json: 'invalidSyntax',
  invalid_request: 'invalidValue',
  conflict: 'uniqueness',
};

export function scimReply(body: unknown, status = 200, headers?: Reply['headers']): Reply {
  return jsonReply(body, status, { 'content-type': 'application/scim+json', ...headers });
}

export function scimFailure(error: ApiError): Reply {
  const { status, code, message: detail } = error;
  const scimType = error instanceof ScimRefusal ? error.scimType : SCIM_TYPES[code];
  const body = { schemas: [`${MESSAGES}:Error`], status: String(status), scimType, detail };
  return scimReply(body, status, status === 401 ? { 'www-authenticate': 'Bearer' } : undefined);
}

export function listReply(Resources: unknown[], totalResults = Resources.length, startIndex = 1): Reply {
  const schemas = [`${MESSAGES}:ListResponse`];
  return scimReply({ schemas, totalResults, startIndex, itemsPerPage: Resources.length, Resources });
}
