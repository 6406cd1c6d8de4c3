import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { ObservedTool } from '@/lib/contracts/connect';
import { keyScope } from '@/lib/contracts/keys';
import { type ImportCandidate, TOOL_LIMITS } from '@/lib/contracts/tools';
import type { Config } from '@/lib/engine/config/config';
import { recogniseFamily } from '@/lib/engine/tools/catalog/look-up';
import { squashName } from '@/lib/engine/tools/registry';
import { requiredScopes } from '@/lib/engine/tools/scopes';
import { hashJson } from '@/lib/server/decision/gateway/hash-json';
import type { Scope } from '@/lib/server/decision/scope';
import { listDiscoveredTools } from '@/lib/server/policy/tools/discovered';
import { problemWith } from '@/lib/server/policy/tools/import';
import { toCandidate } from '@/lib/server/policy/tools/proposal';

/** A name that one key called, or offered to a model. */
export interface Sighting {
  key_id: string;
  /** The same in the sightings of every key of one lineage, whose calls must count once. */
  row: string;
  name: string;
  calls: number;
  offered: boolean;
}

type Details = Omit<ObservedTool, 'calls' | 'offered' | 'key_ids' | 'required_scopes'>;

const RESTRICTION = /_(?:blocked|requires_approval)$/;

/** An agent chooses the names that it calls, and one named `*` must not earn itself every tool. */
const isLiteral = (scope: string): boolean =>
  !/[*?]/.test(scope) && !RESTRICTION.test(scope) && keyScope.safeParse(scope).data === scope;

/** Spellings of one name will be one tool once it is registered. */
function byTool(config: Config, sightings: Sighting[]): Sighting[][] {
  const groups = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    const identity = config.findTool(sighting.name)?.id ?? squashName(sighting.name);
    if (!groups.get(identity)?.push(sighting)) groups.set(identity, [sighting]);
  }
  return [...groups.values()];
}

function callsIn(sightings: Sighting[]): number {
  const byRow = new Map(sightings.filter(({ offered }) => !offered).map(({ row, calls }) => [row, calls]));
  return [...byRow.values()].reduce((sum, calls) => sum + calls, 0);
}

/** The console asks every few seconds while it waits for an agent. */
const checkable = new LRUCache<string, boolean, Record<string, unknown>>({
  max: 5000,
  memoMethod: (_hash, _stale, { context }) => !problemWith({ tool_id: 'any', input_schema: context }),
});

/** One schema that Sluice cannot check must not keep an agent's tools from being registered. */
function proposalOf({ proposed_risk_tier, ...candidate }: ImportCandidate): Details {
  const { tool_id, input_schema } = candidate;
  const isCheckable = !input_schema || checkable.memo(hashJson(input_schema), { context: input_schema });
  return {
    ...candidate,
    registered: false,
    risk_tier: proposed_risk_tier,
    input_schema: isCheckable ? input_schema : undefined,
    proposed_because:
      candidate.proposed_because + (isCheckable ? '' : ' Its schema cannot be checked, and is left out.'),
    problem: problemWith({ tool_id }),
  };
}

/** Each tool as it is registered, or else as Sluice proposes to register it; the busiest first. */
export async function toolsSighted(scope: Scope, config: Config, sightings: Sighting[]): Promise<ObservedTool[]> {
  const { items } = await listDiscoveredTools(scope, { limit: TOOL_LIMITS.perImport });
  const discovered = new Map(items.map((tool) => [tool.tool_id, tool]));
  const family = recogniseFamily([...new Set(sightings.map(({ name }) => name))]);
  const tools: ObservedTool[] = [];
  for (const group of byTool(config, sightings)) {
    // Only an offer comes with a description and a schema.
    const { name } = group.find(({ offered }) => offered) ?? (group[0] as Sighting);
    const tool = config.findTool(name);
    const { description, input_schema } = discovered.get(name) ?? {};
    const details: Details = tool
      ? { tool_id: tool.tool_id, registered: true, risk_tier: tool.risk_tier ?? 'reversible_write' }
      : proposalOf(toCandidate({ name, description, input_schema }, family));
    const required_scopes = requiredScopes(details.tool_id, tool);
    tools.push({
      ...details,
      required_scopes,
      problem: required_scopes.every(isLiteral)
        ? details.problem
        : 'As a scope, this name would grant more than one tool.',
      calls: callsIn(group),
      offered: group.some(({ offered }) => offered),
      key_ids: [...new Set(group.map(({ key_id }) => key_id))],
    });
    // Compiling a schema takes milliseconds, and decisions share this thread.
    if (details.input_schema) await setImmediate();
  }
  return tools.sort((a, b) => b.calls - a.calls);
}
