import type { KeyNeeds, Observations, ObservedTool } from '@/lib/contracts/connect';
import { notFound } from '@/lib/contracts/errors';
import { TOOL_LIMITS } from '@/lib/contracts/tools';
import type { CompiledKey, Config } from '@/lib/engine/config/config';
import type { Key } from '@/lib/engine/model/config-types';
import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { isInCodingAgentsScope } from '@/lib/engine/tools/scopes';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { usageBy } from '@/lib/server/decision/projections/usage-by';
import type { Scope } from '@/lib/server/decision/scope';
import { type Sighting, toolsSighted } from './sighted-tools';

const MODEL = 'model:';

/** What a key called, busiest first, and then what it offered to a model. Rotation does not change what an agent needs. */
async function sightingsOf(
  { runtime, workspaceId }: Scope,
  { source }: Config,
  key: Key,
  since: number,
): Promise<Sighting[]> {
  const line = source.keys.filter(({ id, lineage_id }) => (lineage_id ?? id) === (key.lineage_id ?? key.id));
  const sightings: Sighting[] = [];
  for (const dimension of ['key_tool', 'key_offer'] as const) {
    const offered = dimension === 'key_offer';
    for (const prefix of line.map(({ id }) => `${id} `)) {
      const rows = await usageBy(runtime.db, workspaceId, { dimension, since, prefix, limit: TOOL_LIMITS.perImport });
      for (const { value, calls } of rows)
        sightings.push({
          key_id: key.id,
          row: value,
          name: value.slice(prefix.length),
          calls: offered ? 0 : calls,
          offered,
        });
    }
  }
  return sightings;
}

function needsOf(config: Config, { key, scopes }: CompiledKey, model_calls: number, tools: ObservedTool[]): KeyNeeds {
  const toolOf = (scope: string): string => scope.replace(/^tool:/, '');
  const isCodingAgents = ({ tool_id }: ObservedTool): boolean =>
    isInCodingAgentsScope(tool_id, config.findTool(tool_id));
  const scopesOf = (some: ObservedTool[]): string[] =>
    [...new Set(some.flatMap(({ required_scopes }) => required_scopes))]
      .filter((scope) => !scopes.blocks(toolOf(scope)))
      .sort();
  const others = tools.filter((tool) => !isCodingAgents(tool));
  const asHeld = (scope: string): string => (scopes.holds(toolOf(scope)) ? `${scope}_requires_approval` : scope);
  // A coding agent gains tools with every release, so it keeps the scope that covers them all.
  const kept = key.scopes.filter(
    (each) => each.endsWith('_blocked') || each === CODING_AGENTS_SCOPE || (model_calls > 0 && each.startsWith(MODEL)),
  );
  const held = tools.filter(({ tool_id }) => scopes.holds(tool_id));
  return {
    key_id: key.id,
    model_calls,
    scopes: [...kept, ...scopesOf(scopes.isCodingAgent ? [...others, ...held] : tools).map(asHeld)],
    missing_scopes: scopesOf(scopes.grants(CODING_AGENTS_SCOPE) ? others : tools).filter(
      (scope) => !scopes.grants(scope),
    ),
  };
}

export async function observeKeys(scope: Scope, keyIds: string[], windowSeconds: number): Promise<Observations> {
  const { runtime, workspaceId } = scope;
  const config = await runtime.ledgers.of(workspaceId).refresh();
  const keys = [...new Set(keyIds)].map((id) => {
    const key = config.keyOf(id);
    if (!key) throw notFound('key');
    return key;
  });
  await catchUp(runtime, workspaceId);
  const since = Date.now() - windowSeconds * 1000;
  const sightings: Sighting[][] = [];
  for (const { key } of keys) sightings.push(await sightingsOf(scope, config, key, since));

  const isModel = ({ name }: Sighting): boolean => name.startsWith(MODEL);
  const tools = await toolsSighted(
    scope,
    config,
    sightings.flat().filter((each) => !isModel(each)),
  );
  return {
    tools,
    keys: keys.map((compiled, position) => {
      const modelCalls = (sightings[position] ?? []).filter(isModel).reduce((sum, { calls }) => sum + calls, 0);
      const own = tools.filter(({ key_ids, problem }) => !problem && key_ids.includes(compiled.key.id));
      return needsOf(config, compiled, modelCalls, own);
    }),
  };
}
