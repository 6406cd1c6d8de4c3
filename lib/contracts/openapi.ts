import type { z } from 'zod';
import { endpoint } from './endpoint';

export type JsonSchema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema: JsonSchema }>;

export interface Operation {
  operationId: string;
  summary: string;
  /** Who may call it. */
  description: string;
  tags: [string];
  security: Record<string, []>[];
  parameters: { name: string; in: 'path' | 'query'; required: boolean; schema: JsonSchema }[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface OpenApiDocument {
  openapi: string;
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, JsonSchema>; securitySchemes: Record<string, object> };
}

export const openApiEndpoint = endpoint({
  method: 'GET',
  path: '/api/openapi.json',
  summary: 'Describe this API in OpenAPI 3.1',
  access: 'public',
});
