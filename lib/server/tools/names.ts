import { ApiError, notFound } from '@/lib/contracts/errors';
import type { ToolSpec } from '@/lib/engine/config-types';
import { squashName } from '@/lib/engine/registry';
import type { Tx } from '@/lib/server/db/client';
import type { Tool as ToolRow } from '@/lib/server/db/generated/client';
import type { Edit } from '@/lib/server/policies/edit';

/** For each name that a registered tool answers to, by id or alias and in any spelling, that tool. */
export async function findToolsByName(db: Tx, workspace_id: string, names: string[]): Promise<Map<string, ToolRow>> {
  const claims = await db.toolName.findMany({
    where: { workspace_id, folded: { in: names.map(squashName) } },
  });
  if (claims.length === 0) return new Map();
  const rows = await db.tool.findMany({
    where: { workspace_id, id: { in: claims.map(({ registry_id }) => registry_id) } },
  });
  const byId = new Map(rows.map((row) => [row.id, row]));
  const bySpelling = new Map(claims.map(({ folded, registry_id }) => [folded, byId.get(registry_id)]));
  return new Map(
    names.flatMap((name) => {
      const row = bySpelling.get(squashName(name));
      return row ? [[name, row]] : [];
    }),
  );
}

export async function findToolByName(db: Tx, workspaceId: string, name: string): Promise<ToolRow | undefined> {
  return (await findToolsByName(db, workspaceId, [name])).get(name);
}

/** By its `id`, or else by its `tool_id`. */
export async function getToolRow(db: Tx, workspace_id: string, id: string): Promise<ToolRow> {
  const rows = await db.tool.findMany({ where: { workspace_id, OR: [{ id }, { tool_id: id }] } });
  const row = rows.find((row) => row.id === id) ?? rows[0];
  if (!row) throw notFound('tool');
  return row;
}

/** Call it before the tool's row is written, and `claim` after. */
export async function reserveNames(
  { tx, workspaceId: workspace_id }: Edit,
  registry_id: string,
  { tool_id, aliases = [] }: ToolSpec,
  mcpServerId?: string | null,
): Promise<{ claim(): Promise<unknown> }> {
  const names = [tool_id, ...aliases];
  await tx.toolName.deleteMany({ where: { workspace_id, registry_id } });
  for (const [name, holder] of await findToolsByName(tx, workspace_id, names)) {
    // One MCP server may have both `getUser` and `get_user`; calls to it always give the exact id.
    if (mcpServerId && holder.mcp_server_id === mcpServerId && name === tool_id && holder.tool_id !== name) continue;
    const field = name === tool_id ? 'tool_id' : 'aliases';
    const message =
      holder.tool_id === name
        ? `"${name}" is already registered`
        : `"${name}" already names the tool ${holder.tool_id}, since letter case and separators are ignored`;
    throw new ApiError('conflict', `${field}: ${message}. Change that tool, or choose another name.`, [
      { field, message },
    ]);
  }
  const spellings = new Set(names.map(squashName));
  return {
    claim: () =>
      tx.toolName.createMany({
        data: [...spellings].map((folded) => ({ workspace_id, folded, registry_id })),
        skipDuplicates: true,
      }),
  };
}
