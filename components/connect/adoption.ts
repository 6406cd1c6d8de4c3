import { definitionFrom } from '@/components/tools/tool-draft';
import type { KeyNeeds, Observations, ObservedTool } from '@/lib/contracts/connect';
import type { AgentKey } from '@/lib/contracts/keys';
import { sameJson } from '@/lib/contracts/patch';
import type { ToolDefinition } from '@/lib/contracts/tool-fields';
import type { RiskTier } from '@/lib/engine/model/config-types';

/** What a person changed in Sluice's proposal. */
export interface Choices {
  tiers: ReadonlyMap<string, RiskTier>;
  leftOut: ReadonlySet<string>;
  owner: string;
}

export const NO_CHOICES: Choices = { tiers: new Map(), leftOut: new Set(), owner: '' };

export interface Adoption {
  tools: ToolDefinition[];
  /** Only those whose scopes change. */
  keys: { id: string; scopes: string[] }[];
}

interface Terms {
  /** Each key gets the least scopes in place of its own; otherwise it keeps them, and gains what it lacks. */
  narrow: boolean;
  mayRelax: boolean;
}

export const tierOf = ({ tiers }: Choices, { tool_id, risk_tier }: ObservedTool): RiskTier =>
  tiers.get(tool_id) ?? risk_tier;

/** Whether an enforcing key is denied it for want of a registration or a scope. */
export function awaitsSetUp({ keys }: Observations, { registered, problem, required_scopes }: ObservedTool): boolean {
  const isMissing = (scope: string): boolean => keys.some(({ missing_scopes }) => missing_scopes.includes(scope));
  return !problem && (!registered || required_scopes.some(isMissing));
}

/** A key that has done nothing yet has shown nothing of what it needs. */
export function isKnown({ tools, keys }: Observations, id: string): boolean {
  return (
    keys.some(({ key_id, model_calls }) => key_id === id && model_calls > 0) ||
    tools.some(({ key_ids }) => key_ids.includes(id))
  );
}

export function planAdoption(
  observed: Observations,
  agentKeys: readonly AgentKey[],
  choices: Choices,
  { narrow, mayRelax }: Terms,
): Adoption {
  const taken = observed.tools.filter(({ tool_id, problem }) => !problem && !choices.leftOut.has(tool_id));
  const wanted = new Set(taken.flatMap(({ required_scopes }) => required_scopes));
  const unwanted = new Set(
    observed.tools.flatMap(({ required_scopes }) => required_scopes).filter((scope) => !wanted.has(scope)),
  );
  const isWanted = (scope: string): boolean => !unwanted.has(scope.replace(/_requires_approval$/, ''));

  const scopesOf = (key: AgentKey, { scopes, missing_scopes }: KeyNeeds): string[] =>
    narrow && isKnown(observed, key.id) ? scopes.filter(isWanted) : [...key.scopes, ...missing_scopes.filter(isWanted)];

  const owner_team = choices.owner.trim() || undefined;
  const tools = taken
    .filter(({ registered }) => !registered)
    .map((tool) => ({ ...definitionFrom(tool, tierOf(choices, tool), mayRelax), owner_team }));
  const keys = agentKeys.flatMap((key) => {
    const needs = observed.keys.find(({ key_id }) => key_id === key.id);
    const scopes = needs ? scopesOf(key, needs) : key.scopes;
    return sameJson(scopes.toSorted(), key.scopes.toSorted()) ? [] : { id: key.id, scopes };
  });
  return { tools, keys };
}
