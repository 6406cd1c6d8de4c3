import { ApiError, invalidField } from '@/lib/contracts/errors';
import {
  MCP_LIMITS,
  mcpAllowancesSchema,
  type McpServerChanges,
  type McpServerInput,
  type NewMcpServer,
} from '@/lib/contracts/mcp-servers';
import { sameJson } from '@/lib/contracts/patch';
import { squashName } from '@/lib/engine/tools/registry';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Scope } from '@/lib/server/decision/scope';
import type { McpServer } from '@/lib/server/platform/db/generated/client';
import { newId } from '@/lib/server/platform/ids';
import { NO_ACCESS, openAccess, sealAccess, whereIs } from '@/lib/server/policy/mcp-review/access';
import { getServer, requireServer, serverChange, settingsOf } from '@/lib/server/policy/mcp-review/views';
import { type Edit, editConfig, type Edited } from '@/lib/server/policy/policies/edit';
import { deleteTool } from '@/lib/server/policy/tools/tools';
import { endOutdatedGrants } from '../grants/end-grants';
import { followAllowances } from './content-tools';
import { nextAccess } from './next-access';

async function checkRoomFor({ tx, workspaceId }: Edit, name: string): Promise<void> {
  const others = await tx.mcpServer.findMany({ where: { workspace_id: workspaceId }, select: { name: true } });
  const holder = others.find((other) => squashName(other.name) === squashName(name));
  if (holder) {
    const message = `a server named ${holder.name} exists, and letter case and separators are ignored; choose another`;
    throw new ApiError('conflict', `name: ${message}.`, [{ field: 'name', message }]);
  }
  if (others.length >= MCP_LIMITS.servers)
    throw new ApiError('unprocessable', `A workspace can have ${MCP_LIMITS.servers} MCP servers. Remove one first.`);
}

export async function insertServer(
  runtime: Runtime,
  edit: Edit,
  input: Omit<NewMcpServer, 'owner_team'> & { owner_team?: string },
): Promise<Edited<McpServer>> {
  const { url, auth, tenant_auth, ...fields } = input;
  const access = nextAccess(runtime, input.transport, NO_ACCESS, { url, auth, tenant_auth });
  await checkRoomFor(edit, input.name);
  const key = { workspace_id: edit.workspaceId, id: newId('mcp') };
  const server = await edit.tx.mcpServer.create({
    data: { ...key, ...fields, ...sealAccess(runtime.keyring, key, access) },
  });
  const created = serverChange('create', server, { after: settingsOf(runtime.keyring, server) });
  return { result: server, changes: [created, ...(await followAllowances(edit, undefined, server))] };
}

export async function createServer(scope: Scope, input: NewMcpServer): Promise<McpServerInput> {
  const { id } = await editConfig(scope, (edit) => insertServer(scope.runtime, edit, input));
  return getServer(scope, id);
}

export async function updateServer(
  scope: Scope,
  id: string,
  { name, url, auth, tenant_auth, ...fields }: McpServerChanges,
): Promise<McpServerInput> {
  const { keyring } = scope.runtime;
  await editConfig(scope, async (edit) => {
    const before = await requireServer(edit.tx, scope.workspaceId, id);
    if (name && name !== before.name)
      throw invalidField('name', 'cannot change, since it is part of every tool id; add a new server');
    const stored = openAccess(keyring, before);
    const access = nextAccess(scope.runtime, before.transport, stored, {
      url: url === before.url ? undefined : url,
      auth,
      tenant_auth,
    });
    const reached = sameJson(access, stored)
      ? {}
      : { ...sealAccess(keyring, before, access), access_version: { increment: 1 } };
    const after = await edit.tx.mcpServer.update({
      where: whereIs(before),
      data: { ...fields, ...reached, ...(auth !== undefined && { oauth_client: null }) },
    });
    const grants_ended = await endOutdatedGrants(edit.tx, before, stored, access);
    // The pins describe the tools, not who runs them, so a move puts another host behind what was approved.
    const weakens =
      access.url !== stored.url || mcpAllowancesSchema.keyof().options.some((field) => after[field] && !before[field]);
    const updated = serverChange('update', after, {
      before: settingsOf(keyring, before),
      after: { ...settingsOf(keyring, after), ...(grants_ended > 0 && { grants_ended }) },
      weakens,
    });
    return { result: undefined, changes: [updated, ...(await followAllowances(edit, before, after))] };
  });
  return getServer(scope, id);
}

export function deleteServer(scope: Scope, id: string): Promise<void> {
  return editConfig(scope, async (edit) => {
    const server = await requireServer(edit.tx, scope.workspaceId, id);
    const tools = await edit.tx.tool.findMany({
      where: { workspace_id: scope.workspaceId, mcp_server_id: server.id },
      select: { id: true },
    });
    const changes = [serverChange('delete', server, { before: settingsOf(scope.runtime.keyring, server) })];
    // With the server gone its tools cannot be called, so losing their guards weakens nothing.
    for (const tool of tools)
      changes.push(...(await deleteTool(edit, tool.id)).changes.map((change) => ({ ...change, weakens: false })));
    await edit.tx.mcpServer.delete({ where: whereIs(server) });
    return { result: undefined, changes };
  });
}
