import { setImmediate } from 'node:timers/promises';
import { invalidField } from '@/lib/contracts/errors';
import type { ToolDefinition, ToolInput } from '@/lib/contracts/tool-fields';
import { toolSpecSchema } from '@/lib/contracts/tool-spec';
import { type ImportCandidate, type ImportPreviewRequest, TOOL_LIMITS, type ToolRecord } from '@/lib/contracts/tools';
import { validate } from '@/lib/contracts/validate';
import { recogniseFamily } from '@/lib/engine/tools/catalog/look-up';
import { squashName } from '@/lib/engine/tools/registry';
import type { Scope } from '@/lib/server/decision/scope';
import { editConfig } from '@/lib/server/policy/policies/edit';
import { findToolsByName } from './names';
import { toCandidate } from './proposal';
import { readToolList } from './tool-list';
import { insertTools } from './tools';

export function problemWith({
  tool_id,
  description,
  input_schema,
}: Pick<ImportCandidate, 'tool_id' | 'description' | 'input_schema'>): string | undefined {
  try {
    validate(toolSpecSchema, { tool_id, description, input_schema });
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export async function previewImport(
  { runtime, workspaceId }: Scope,
  { list, prefix }: ImportPreviewRequest,
): Promise<{ candidates: ImportCandidate[]; skipped: string[] }> {
  const { tools, skipped } = readToolList(list);
  if (tools.length > TOOL_LIMITS.perImport)
    throw invalidField('list', `takes at most ${TOOL_LIMITS.perImport} tools; split it`);
  const idOf = (name: string): string => (prefix ? `${prefix.replace(/\.$/, '')}.${name}` : name);
  const registered = await findToolsByName(
    runtime.db,
    workspaceId,
    tools.flatMap(({ name }) => [name, idOf(name)]),
  );
  const family = recogniseFamily(tools.map(({ name }) => name));
  const earlier = new Map<string, string>();
  const candidates: ImportCandidate[] = [];
  for (const tool of tools) {
    const candidate = toCandidate({ ...tool, name: idOf(tool.name) }, family);
    const namesake = earlier.get(squashName(tool.name));
    earlier.set(squashName(tool.name), namesake ?? tool.name);
    candidates.push({
      ...candidate,
      aliases: prefix && !registered.has(tool.name) ? [tool.name] : undefined,
      registered_as: registered.get(candidate.tool_id)?.tool_id,
      problem:
        namesake === undefined ? problemWith(candidate) : `Its name is the same as ${namesake}, earlier in the list.`,
    });
    // Compiling a schema takes milliseconds, and decisions share this thread.
    await setImmediate();
  }
  return { candidates, skipped };
}

/** Schemas are compiled before the edit begins, while decisions still go on. */
export async function checkTools(inputs: ToolInput[]): Promise<ToolDefinition[]> {
  const tools: ToolDefinition[] = [];
  for (const [index, input] of inputs.entries()) {
    tools.push(validate(toolSpecSchema, input, `tools[${index}]`));
    await setImmediate();
  }
  return tools;
}

/** All or none. */
export async function importTools(scope: Scope, inputs: ToolInput[]): Promise<ToolRecord[]> {
  const tools = await checkTools(inputs);
  return editConfig(scope, (edit) => insertTools(edit, tools));
}
