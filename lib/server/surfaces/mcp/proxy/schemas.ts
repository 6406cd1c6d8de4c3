// Clients on SDK 1 refuse a whole tool list for one schema that they cannot read.
import { hash } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/server';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { isObject } from '@/lib/engine/values/json-path';
import { createPacer } from '@/lib/server/platform/jobs/pacer';

type Schema = Record<string, unknown>;

/** They refuse a property whose schema is `true` or `false`. This says the same. */
function withObjectProperties<Given extends Schema>(schema: Given): Given {
  const { properties } = schema;
  if (!isObject(properties) || Object.values(properties).every(isObject)) return schema;
  const spelled = (value: unknown): object => (isObject(value) ? value : value === false ? { not: {} } : {});
  const entries = Object.entries(properties).map(([name, value]) => [name, spelled(value)]);
  return { ...schema, properties: Object.fromEntries(entries) };
}

/** Compiles it as they do. What is compiled is never run. */
function findFlaw(schema: Schema): string {
  const { required = [] } = schema;
  if (!Array.isArray(required) || required.some((name) => typeof name !== 'string'))
    return '"required" is not a list of names';
  try {
    addFormats(new Ajv({ strict: false, validateSchema: false, meta: false, logger: false })).compile(schema);
    return '';
  } catch (error) {
    return (error as Error).message.slice(0, 200).toWellFormed();
  }
}

const flaws = new LRUCache<string, string, Schema>({
  max: 50_000,
  memoMethod: (_digest, _stale, { context }) => findFlaw(context),
});

/** Why clients cannot use an output schema, if they cannot. */
export function outputSchemaFlaw(schema: Schema | undefined): string | undefined {
  return (schema && flaws.memo(hash('sha256', JSON.stringify(schema), 'base64'), { context: schema })) || undefined;
}

export function usableOutputSchema(schema: Schema | undefined): Schema | undefined {
  return outputSchemaFlaw(schema) ? undefined : schema;
}

/** They keep all output schemas in one table by `$id`, and would check one tool's results against another's schema. */
function countIds(tools: Tool[]): Map<string, number> {
  const counts = new Map<string, number>();
  const text = JSON.stringify(tools.map(({ outputSchema }) => outputSchema));
  for (const [, id = ''] of text.matchAll(/"\$id":"([^"#]*)/g)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

/** A tool whose output schema is of no use to a client works without it. */
export async function withReadableSchemas(tools: Tool[]): Promise<Tool[]> {
  const ids = countIds(tools);
  const withoutSharedId = ({ $id, ...rest }: Schema): Schema | undefined =>
    typeof $id === 'string' && (ids.get($id.replace(/#.*/s, '')) ?? 0) > 1 ? rest : undefined;
  // The first listing compiles every schema, which must not hold up other callers.
  const rest = createPacer();
  const readable: Tool[] = [];
  for (const { outputSchema: given, ...tool } of tools) {
    const outputSchema = given && usableOutputSchema(withoutSharedId(given) ?? given);
    readable.push({
      ...tool,
      inputSchema: withObjectProperties(tool.inputSchema),
      ...(outputSchema && { outputSchema: withObjectProperties(outputSchema) }),
    });
    if (given) await rest();
  }
  return readable;
}
