import type { Access, Endpoint } from '@/lib/contracts/endpoint';
import type { JsonSchema, OpenApiDocument, Operation } from '@/lib/contracts/openapi';
import { describeRequirement } from '@/lib/contracts/roles';
import { toJsonSchema } from './schemas';

type Shared = Record<string, JsonSchema>;

const FAILURE: JsonSchema = {
  type: 'object',
  required: ['error'],
  properties: {
    error: {
      type: 'object',
      required: ['code', 'message'],
      properties: {
        code: { type: 'string' },
        message: { type: 'string', description: 'Names the field at fault, and how to mend it.' },
        details: {},
      },
    },
  },
};

const json = (schema: JsonSchema): Record<string, { schema: JsonSchema }> => ({ 'application/json': { schema } });

function whoMayCall(access: Access): Pick<Operation, 'description' | 'security'> {
  if (access === 'public') return { description: 'Needs no key or access token.', security: [] };
  if (access === 'agent') return { description: 'Needs an agent key.', security: [{ agentKey: [] }] };
  if (access === 'signed_in') return { description: 'Needs a browser sign-in.', security: [{ session: [] }] };
  return { description: `Needs an access token with ${describeRequirement(access)}.`, security: [{ accessToken: [] }] };
}

function tagOf({ path, access }: Endpoint): string {
  if (access === 'agent' && !path.startsWith('/api/')) return 'Model relay';
  if (access === 'agent') return 'Agent API';
  if (path.startsWith('/scim/')) return 'SCIM';
  if (!path.startsWith('/api/workspace')) return 'Server and sign-in';
  const [, collection = 'workspaces'] = /^\/api\/workspace\/(?:firewall\/)?([^/]+)/.exec(path) ?? [];
  return collection.replace(/[_-]/g, ' ').replace(/^mcp|^./, (start) => start.toUpperCase());
}

function operationIdOf({ method, path }: Endpoint): string {
  const words =
    path
      .replace(/^\/api(\/workspace(?=\/))?/, '')
      .replaceAll('{', 'by/')
      .match(/[a-z0-9]+/gi) ?? [];
  return [method.toLowerCase(), ...words].join('_');
}

function parametersOf({ path, query }: Endpoint, shared: Shared): Operation['parameters'] {
  const { properties = {}, required = [] } = query ? toJsonSchema(query, 'input', shared) : {};
  return [
    ...[...path.matchAll(/\{(\w+)/g)].map(
      ([, name = '']) => ({ name, in: 'path', required: true, schema: { type: 'string' } }) as const,
    ),
    ...Object.entries(properties).map(
      ([name, schema]) =>
        ({ name, in: 'query', required: required.includes(name), schema: schema as JsonSchema }) as const,
    ),
  ];
}

function operationOf(endpoint: Endpoint, shared: Shared): Operation {
  const { summary, access, body, response, status = 200 } = endpoint;
  const success: Operation['responses'] = response
    ? { [status]: { description: 'Success.', content: json(toJsonSchema(response, 'output', shared)) } }
    : { '2XX': { description: 'Success: no content, or the file, stream or protocol that the summary names.' } };
  return {
    operationId: operationIdOf(endpoint),
    summary,
    ...whoMayCall(access),
    tags: [tagOf(endpoint)],
    parameters: parametersOf(endpoint, shared),
    requestBody: body && { required: !body.safeParse({}).success, content: json(toJsonSchema(body, 'input', shared)) },
    responses: {
      ...success,
      default: { description: 'Failure.', content: json({ $ref: '#/components/schemas/Failure' }) },
    },
  };
}

export function describeApi(endpoints: Endpoint[], server: { url: string; version: string }): OpenApiDocument {
  const schemas: Shared = { Failure: FAILURE };
  const paths: OpenApiDocument['paths'] = {};
  for (const endpoint of endpoints)
    (paths[endpoint.path.replace('*}', '}')] ??= {})[endpoint.method.toLowerCase()] = operationOf(endpoint, schemas);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Sluice',
      version: server.version,
      description: 'JSON is snake_case, times are RFC 3339 and money is US dollars. A verdict is never an HTTP error.',
    },
    servers: [{ url: server.url }],
    paths,
    components: {
      schemas,
      securitySchemes: {
        agentKey: { type: 'http', scheme: 'bearer', description: 'An agent key, for /api/v1 and /v1.' },
        accessToken: { type: 'http', scheme: 'bearer', description: 'A personal access token, for /api/workspace.' },
        session: { type: 'apiKey', in: 'cookie', name: 'sluice_session', description: 'Over HTTPS, prefixed __Host-.' },
      },
    },
  };
}
