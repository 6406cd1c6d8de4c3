import { type Attributes, CORE, MAX_RESULTS } from './protocol';

const unsupported = { supported: false };

export const SERVICE_PROVIDER_CONFIG = {
  schemas: [`${CORE}:ServiceProviderConfig`],
  patch: { supported: true },
  filter: { supported: true, maxResults: MAX_RESULTS },
  bulk: { ...unsupported, maxOperations: 0, maxPayloadSize: 0 },
  changePassword: unsupported,
  sort: unsupported,
  etag: unsupported,
  authenticationSchemes: [
    { type: 'oauthbearertoken', name: 'Access token', description: "An Admin's or an Owner's access token." },
  ],
};

const attribute = (name: string, traits?: Attributes): Attributes => ({
  ...{ name, type: 'string', multiValued: false, required: false, caseExact: false },
  ...{ mutability: 'readWrite', returned: 'default', uniqueness: 'none', ...traits },
});
const key = (name: string): Attributes => attribute(name, { required: true, uniqueness: 'server' });
const flag = (name: string): Attributes => attribute(name, { type: 'boolean' });
const complex = (name: string, multiValued: boolean, subAttributes: Attributes[]): Attributes =>
  attribute(name, { type: 'complex', multiValued, subAttributes });

const ATTRIBUTES = {
  User: [
    key('userName'),
    flag('active'),
    attribute('displayName'),
    complex('name', false, [attribute('formatted'), attribute('givenName'), attribute('familyName')]),
    complex('emails', true, [attribute('value'), attribute('type'), flag('primary')]),
  ],
  Group: [key('displayName'), complex('members', true, [attribute('value')])],
};

export const SCHEMAS = Object.entries(ATTRIBUTES).map(([name, attributes]) => ({
  schemas: [`${CORE}:Schema`],
  id: `${CORE}:${name}`,
  name,
  attributes,
  meta: { resourceType: 'Schema' },
}));

export const RESOURCE_TYPES = SCHEMAS.map(({ id: schema, name }) => ({
  schemas: [`${CORE}:ResourceType`],
  id: name,
  name,
  endpoint: `/${name}s`,
  schema,
  meta: { resourceType: 'ResourceType' },
}));
