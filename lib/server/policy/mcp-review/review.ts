import type { Tool } from '@modelcontextprotocol/server';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { MCP_LIMITS, type McpApproval, type McpRefusal, type McpServerInput } from '@/lib/contracts/mcp-servers';
import { HIGH_RISK_TIERS, type RiskTier } from '@/lib/engine/model/config-types';
import type { ConfigChange } from '@/lib/engine/model/entries';
import type { Scope } from '@/lib/server/decision/scope';
import type { McpPin, McpServer, Prisma } from '@/lib/server/platform/db/generated/client';
import { type Edit, editConfig } from '@/lib/server/policy/policies/edit';
import { getToolRow } from '@/lib/server/policy/tools/names';
import { toolDefinitionOf, updateTool } from '@/lib/server/policy/tools/tools';
import { whereIs } from './access';
import { inSteps } from './in-steps';
import { problemWith } from './listing';
import { approvedOf, declinedOf, pinning, sharedFields } from './pins';
import { type Proposer, proposerFor } from './registry-fields';
import { impliedTier, raisedTier } from './tiers';
import { getServer, requireServer, serverChange } from './views';

const MAX_DECLINED = 100;

const swapped = (name: string): ApiError =>
  new ApiError('conflict', `The server changed "${name}" since it was reviewed. Review it again.`);

const isUsable = ({ offered }: McpPin): boolean => problemWith(JSON.parse(offered)) === undefined;

/** Writes only if the server still offers what was read, and nobody else has reviewed it since. */
async function settle({ tx, actor }: Edit, pin: McpPin, data: Prisma.McpPinUpdateManyMutationInput): Promise<void> {
  const { workspace_id, server_id, name, offered_hash, reviewed_at } = pin;
  const { count } = await tx.mcpPin.updateMany({
    where: { workspace_id, server_id, name, offered_hash, reviewed_at },
    data: { ...data, reviewed_at: new Date(), reviewed_by: actor.email },
  });
  if (count === 0) throw swapped(name);
}

const isHeld = (tier: RiskTier | null | undefined): boolean => HIGH_RISK_TIERS.some((held) => held === tier);

async function approvePin(
  edit: Edit,
  server: McpServer,
  pin: McpPin,
  propose: Proposer,
  tier?: RiskTier,
): Promise<ConfigChange[]> {
  if (!isUsable(pin))
    throw new ApiError(
      'unprocessable',
      `"${pin.name}" cannot be approved: the server no longer lists it as one valid tool.`,
    );
  const latest = { hash: pin.offered_hash, text: pin.offered };
  const others = (server.transport === 'stdio' && pin.status !== 'declined' ? approvedOf(pin) : [])
    .filter(({ hash }) => hash !== latest.hash)
    .slice(0, MCP_LIMITS.definitionsPerTool - 1);
  const declined_hashes = pin.status === 'declined' ? [] : declinedOf(pin);
  await settle(edit, pin, { status: 'approved', declined_hashes, ...pinning([latest, ...others]) });
  const tool = JSON.parse(pin.offered) as Tool;
  const { description, input_schema } = sharedFields([latest, ...others]);
  const stored = toolDefinitionOf(await getToolRow(edit.tx, edit.workspaceId, pin.registry_id));
  const raised = raisedTier(pin, stored.risk_tier, propose);
  const risk_tier = tier ?? raised ?? stored.risk_tier ?? impliedTier(tool, propose) ?? null;
  // `never` lifted no hold while the tier had none, so nobody has chosen to lift this one.
  const holdsAnew = raised && isHeld(risk_tier) && !isHeld(stored.risk_tier) && stored.approval_policy === 'never';
  // After the first review these are people's to set, and one that they removed must not come back.
  const proposed = Object.entries(pin.pinned ? {} : propose(tool).fields).filter(
    ([field, value]) => value !== undefined && !(field in stored),
  );
  const patch = { ...Object.fromEntries(proposed), enabled: true, description, input_schema, risk_tier };
  const { changes } = await updateTool(
    edit,
    pin.registry_id,
    holdsAnew ? { ...patch, approval_policy: 'by_risk' } : patch,
  );
  if (pin.pinned || stored.risk_tier) return changes;
  // A tool that was never on had no protection to weaken, unless its reviewer overrules a tier that would hold it.
  const weakens = isHeld(impliedTier(tool, propose)) && !isHeld(risk_tier);
  return changes.map((change) => ({ ...change, weakens }));
}

/** With a hash, only that definition is declined, and the tool stays on if it has another that is approved. */
async function declinePin(edit: Edit, server: McpServer, pin: McpPin, hash?: string): Promise<ConfigChange[]> {
  const approved = approvedOf(pin);
  if (hash !== undefined && hash !== pin.offered_hash && !approved.some((one) => one.hash === hash))
    throw swapped(pin.name);
  const [latest, ...others] = approved.filter((one) => one.hash !== hash);
  if (hash !== undefined && latest && server.transport === 'stdio' && pin.status !== 'declined') {
    await settle(edit, pin, {
      ...pinning([latest, ...others]),
      ...(hash === pin.offered_hash && { status: 'approved', offered: latest.text, offered_hash: latest.hash }),
      declined_hashes: [...declinedOf(pin), hash].slice(-MAX_DECLINED),
    });
    const { changes } = await updateTool(edit, pin.registry_id, sharedFields([latest, ...others]));
    return [serverChange('decline_definition', server, { after: { [pin.name]: hash } }), ...changes];
  }
  await settle(edit, pin, { status: 'declined' });
  return (await updateTool(edit, pin.registry_id, { enabled: false })).changes;
}

async function recordReview(
  { tx, actor }: Edit,
  server: McpServer,
  action: string,
  pins: McpPin[],
): Promise<ConfigChange> {
  const data = { reviewed_at: new Date(), reviewed_by: actor.email, reviewed_version: server.server_version };
  await tx.mcpServer.update({ where: whereIs(server), data });
  return serverChange(action, server, {
    after: Object.fromEntries(pins.map(({ name, offered_hash }) => [name, offered_hash])),
  });
}

async function choosePins({ runtime }: Scope, server: McpServer, tools: McpApproval['tools']): Promise<McpPin[]> {
  const pins = await runtime.db.mcpPin.findMany({
    where: { workspace_id: server.workspace_id, server_id: server.id },
    orderBy: { name: 'asc' },
  });
  if (tools === 'all')
    return pins.filter((pin) => (pin.status === 'new' || pin.status === 'changed') && !pin.missing && isUsable(pin));
  const byName = new Map(pins.map((pin) => [pin.name, pin]));
  const chosen = tools.map((name, index) => {
    const pin =
      byName.get(name) ??
      (name.startsWith(`${server.name}.`) ? byName.get(name.slice(server.name.length + 1)) : undefined);
    if (!pin)
      throw invalidField(`tools[${index}]`, `"${name}" is not a tool of this server; sync it, or check the name`);
    return pin;
  });
  return [...new Set(chosen)];
}

function byPin<Value>(pins: McpPin[], field: string, given: Record<string, Value>): Map<string, Value> {
  const stray = Object.keys(given).find((name) => !pins.some((pin) => pin.name === name));
  if (stray) throw invalidField(`${field}.${stray}`, 'is not among the tools being reviewed; check the name');
  return new Map(Object.entries(given));
}

async function review(
  scope: Scope,
  server: McpServer,
  action: string,
  pins: McpPin[],
  decide: (edit: Edit, pin: McpPin) => Promise<ConfigChange[]>,
): Promise<string[]> {
  await inSteps(pins, (some) =>
    editConfig(scope, async (edit) => {
      const changes = [await recordReview(edit, server, action, some)];
      for (const pin of some) changes.push(...(await decide(edit, pin)));
      return { result: undefined, changes };
    }),
  );
  return pins.map(({ name }) => name);
}

export async function approveTools(
  scope: Scope,
  id: string,
  { tools, hashes, risk_tiers = {} }: McpApproval,
): Promise<McpServerInput & { approved: string[] }> {
  const server = await requireServer(scope.runtime.db, scope.workspaceId, id);
  const pins = await choosePins(scope, server, tools);
  const unseen = hashes && pins.find(({ name, offered_hash }) => hashes[name] !== offered_hash);
  if (unseen) throw swapped(unseen.name);
  const tiers = byPin(pins, 'risk_tiers', risk_tiers);
  const propose = await proposerFor(scope.runtime.db, server);
  const approved = await review(scope, server, 'approve_tools', pins, (edit, pin) =>
    approvePin(edit, server, pin, propose, tiers.get(pin.name)),
  );
  return { ...(await getServer(scope, server.id)), approved };
}

export async function declineTools(
  scope: Scope,
  id: string,
  { tools, hashes = {} }: McpRefusal,
): Promise<McpServerInput & { declined: string[] }> {
  const server = await requireServer(scope.runtime.db, scope.workspaceId, id);
  const pins = await choosePins(scope, server, tools);
  const chosen = byPin(pins, 'hashes', hashes);
  const declined = await review(scope, server, 'decline_tools', pins, (edit, pin) =>
    declinePin(edit, server, pin, chosen.get(pin.name)),
  );
  return { ...(await getServer(scope, server.id)), declined };
}

/** Enabling a new tool in the registry is its review. One that changed needs its diff accepted. */
export async function pinOnEnable(edit: Edit, registry_id: string): Promise<ConfigChange[]> {
  const pin = await edit.tx.mcpPin.findFirst({ where: { workspace_id: edit.workspaceId, registry_id } });
  if (!pin || pin.status === 'approved') return [];
  const server = await requireServer(edit.tx, edit.workspaceId, pin.server_id);
  // Only its approved definitions come into use.
  if (server.transport === 'stdio' && pin.status === 'changed') return [];
  if (pin.pinned_hash !== null && pin.pinned_hash !== pin.offered_hash) {
    throw new ApiError(
      'conflict',
      "This tool changed after its review. Accept the change on its MCP server's page, which enables it.",
    );
  }
  const propose = await proposerFor(edit.tx, server);
  return [await recordReview(edit, server, 'approve_tools', [pin]), ...(await approvePin(edit, server, pin, propose))];
}
