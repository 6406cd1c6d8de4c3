import type { emergencyEndpoints } from '@/lib/contracts/emergency';
import type { BodyOf } from '@/lib/contracts/endpoint';
import { ApiError, invalidField, notFound } from '@/lib/contracts/errors';
import { likelyName } from '@/lib/contracts/likely-name';
import type { Config } from '@/lib/engine/config/config';
import { squashName } from '@/lib/engine/tools/registry';
import { cleanPasted, findLoggedIds } from '@/lib/server/decision/projections/find-ids';
import type { Scope } from '@/lib/server/decision/scope';

async function toolNames({ runtime, workspaceId }: Scope, { source }: Config): Promise<string[]> {
  const discovered = await runtime.db.discoveredTool.findMany({ where: { workspace_id: workspaceId } });
  return [...source.tools.map(({ tool_id }) => tool_id), ...discovered.map(({ name }) => name)];
}

async function findTool(scope: Scope, config: Config, id: string): Promise<string | undefined> {
  const registered = config.findTool(id) ?? config.findTool(cleanPasted(id));
  if (registered) return registered.tool_id;
  const logged = await findLoggedIds(scope.runtime, scope.workspaceId, { tool_name: id });
  if (logged) return logged.tool_name;
  return (await toolNames(scope, config)).find((name) => squashName(name) === squashName(id));
}

async function findUser({ runtime, workspaceId }: Scope, { source }: Config, id: string): Promise<string | undefined> {
  const logged = await findLoggedIds(runtime, workspaceId, { user_id: id });
  const typed = cleanPasted(id).toLowerCase();
  const onKey = source.keys.find(({ user_id }) => user_id?.toLowerCase() === typed)?.user_id;
  return (
    logged?.user_id ??
    onKey ??
    Object.values(source.member_names ?? {})
      .flat()
      .find((name) => name === typed)
  );
}

async function findRun({ runtime, workspaceId }: Scope, _: Config, id: string): Promise<string | undefined> {
  return (await findLoggedIds(runtime, workspaceId, { run_id: id }))?.run_id;
}

const FINDERS = { run: findRun, user: findUser, tool: findTool };

/** By its id or its name. A key is frozen with its whole lineage, so that rotating it thaws nothing. */
function lineOfKey(config: Config, given: string): string {
  const byId = config.keyOf(given)?.key;
  const keys = byId
    ? [byId]
    : config.source.keys.filter(({ name, revoked }) => !revoked && name.toLowerCase() === given.toLowerCase());
  const [line, ...others] = new Set(keys.map(({ id, lineage_id }) => lineage_id ?? id));
  if (line === undefined) throw notFound('key');
  if (others.length > 0)
    throw invalidField('target_id', `is the name of ${others.length + 1} keys; give the id of one`);
  return line;
}

/** The id that calls will be compared with. One that nothing has is refused, or comes with a warning. */
export async function frozenId(
  scope: Scope,
  config: Config,
  { target, target_id: id, in_advance }: BodyOf<typeof emergencyEndpoints.freeze>,
): Promise<{ id: string; warning?: string }> {
  if (target === 'workspace') {
    if (!id || id === scope.workspaceId) return { id: '' };
    throw invalidField('target_id', 'does not go with the target workspace, which stops every call; change one');
  }
  if (!id || !cleanPasted(id)) throw invalidField('target_id', `is required to freeze a ${target}`);
  if (target === 'key') return { id: lineOfKey(config, cleanPasted(id)) };
  if (target === 'tool' && /[*?]/.test(id))
    throw invalidField('target_id', 'must name one tool, not a pattern; freeze each, or deny the pattern in a rule');
  const found = await FINDERS[target](scope, config, id);
  if (found !== undefined) return { id: found };
  const meant = target === 'tool' ? likelyName(id, await toolNames(scope, config)) : undefined;
  // To refuse would fail open for whatever is about to make its first call.
  const mayStillCall = target !== 'tool' || (!meant && config.source.settings.unknown_tools !== 'deny');
  const unseen = `this workspace has seen no ${target} "${cleanPasted(id)}"`;
  if (in_advance ?? mayStillCall) return { id: cleanPasted(id), warning: `It stops nothing yet: ${unseen}.` };
  const mend = meant ? `Did you mean ${meant}?` : 'Check it, or freeze it before its first call with in_advance.';
  throw new ApiError('not_found', `Nothing was frozen: ${unseen}. ${mend}`);
}
