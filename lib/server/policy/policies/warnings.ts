import type { DryRun, RuleRecord, RuleWarning } from '@/lib/contracts/rules';
import { type Surroundings, warningsFor } from '@/lib/engine/describe/warnings';
import type { ConfigSource } from '@/lib/engine/model/config-types';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { currentConfig } from '@/lib/server/decision/ledger/current-config';
import type { Scope } from '@/lib/server/decision/scope';
import { groupBy } from '@/lib/server/platform/group-by';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { withDraftRules } from './draft';

export type Registered = Omit<Surroundings, 'siblings' | 'now'>;
type WarnedRule = RuleRecord & { warnings: string[] };
type InPolicy = RuleSpec & { policy_id: string };

export async function readSurroundings({ runtime, workspaceId }: Scope): Promise<[ConfigSource, Registered]> {
  const { source } = await currentConfig(runtime, workspaceId);
  const where = { workspace_id: workspaceId };
  const keys = await runtime.db.agentKey.findMany({ where, select: { id: true } });
  const channels = await runtime.db.notificationChannel.findMany({ where, select: { name: true, former_names: true } });
  const channelNames = channels.flatMap(({ name, former_names }) => [name, ...former_names]);
  return [source, { tools: source.tools, keyIds: keys.map(({ id }) => id), channelNames }];
}

/** The warnings of each of `rules`, in their order. `all` holds the rules of their policies. */
export async function warningsOf(rules: InPolicy[], all: InPolicy[], registered: Registered): Promise<string[][]> {
  const [byPolicy, pace] = [groupBy(all, ({ policy_id }) => policy_id), createPacer()];
  const found: string[][] = [];
  for (const rule of rules) {
    found.push(warningsFor(rule, { ...registered, siblings: byPolicy.get(rule.policy_id) ?? [], now: Date.now() }));
    await pace();
  }
  return found;
}

export async function withWarnings(scope: Scope, rules: RuleRecord[]): Promise<WarnedRule[]> {
  const [source, registered] = await readSurroundings(scope);
  const found = await warningsOf(rules as InPolicy[], source.rules, registered);
  return rules.map((rule, at) => ({ ...rule, warnings: found[at] ?? [] }));
}

export async function warnedRule(scope: Scope, rule: RuleRecord): Promise<WarnedRule> {
  return (await withWarnings(scope, [rule]))[0] as WarnedRule;
}

export async function draftWarnings(
  scope: Scope,
  { policy_id, rules: drafts }: Pick<DryRun, 'policy_id' | 'rules'>,
): Promise<RuleWarning[]> {
  if (!drafts?.length) return [];
  const [source, registered] = await readSurroundings(scope);
  const [saved, { rules }] = [new Set(source.rules), withDraftRules(source, policy_id, drafts)];
  const drafted = rules.filter((rule) => !saved.has(rule));
  const found = await warningsOf(drafted, rules, registered);
  return drafted.flatMap(({ label }, at) => found[at]?.map((message) => ({ rule: label, message })) ?? []);
}
