import type { ReactNode } from 'react';
import type { JsonSchema } from '@/lib/contracts/openapi';

export type SharedSchemas = Record<string, JsonSchema>;

const variantsOf = (schema: JsonSchema): JsonSchema[] => schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];

function itemOf({ items }: JsonSchema): JsonSchema | undefined {
  return typeof items === 'object' && !Array.isArray(items) ? items : undefined;
}

function typeOf(schema: JsonSchema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (variantsOf(schema).length > 0) return [...new Set(variantsOf(schema).map(typeOf))].join(' | ');
  const item = itemOf(schema);
  if (item) return `array of ${typeOf(item)}`;
  if (schema.$ref) return 'object';
  return schema.format ?? [schema.type ?? 'any'].flat().join(' | ');
}

/** The object shapes that a value can take. A recursive one is opened only once. */
function shapesOf(schema: JsonSchema, shared: SharedSchemas): [JsonSchema, SharedSchemas][] {
  if (schema.properties) return [[schema, shared]];
  const name = schema.$ref?.split('/').at(-1) ?? '';
  const { [name]: target, ...unopened } = shared;
  if (target) return shapesOf(target, unopened);
  return [...variantsOf(schema), itemOf(schema)].flatMap((inner) => (inner ? shapesOf(inner, shared) : []));
}

interface SchemaProps {
  schema: JsonSchema;
  shared: SharedSchemas;
}

export function FieldRow({
  name,
  required,
  schema,
  shared,
}: SchemaProps & { name: string; required?: boolean }): ReactNode {
  const description = schema.description ?? variantsOf(schema)[0]?.description;
  return (
    <li className="py-1.5">
      <div className="flex flex-wrap items-baseline gap-x-2 text-xs">
        <code className="font-mono font-medium">{name}</code>
        <span className="wrap-anywhere text-fg-muted">{typeOf(schema)}</span>
        {required && <span className="text-warning">required</span>}
        {schema.default !== undefined && (
          <span className="text-fg-muted">default {JSON.stringify(schema.default)}</span>
        )}
      </div>
      {description && <p className="text-xs text-fg-muted">{description}</p>}
      {shapesOf(schema, shared).length > 0 && (
        <details className="mt-0.5">
          <summary className="w-fit cursor-pointer py-1 text-xs text-accent">Fields of {name}</summary>
          <div className="border-l pl-3">
            <SchemaFields schema={schema} shared={shared} />
          </div>
        </details>
      )}
    </li>
  );
}

export function SchemaFields({ schema, shared }: SchemaProps): ReactNode {
  return shapesOf(schema, shared).map(([{ properties = {}, required = [] }, unopened], index) => (
    <div key={index}>
      {index > 0 && <p className="text-xs font-medium text-fg-muted">or</p>}
      <ul className="divide-y">
        {Object.entries(properties).map(([name, field]) => (
          <FieldRow
            key={name}
            name={name}
            required={required.includes(name)}
            schema={field as JsonSchema}
            shared={unopened}
          />
        ))}
      </ul>
    </div>
  ));
}
