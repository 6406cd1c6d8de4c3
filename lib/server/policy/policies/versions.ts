import type { Page, PageQuery } from '@/lib/contracts/common';
import { invalidField, notFound } from '@/lib/contracts/errors';
import { patchBetween, sameJson } from '@/lib/contracts/patch';
import type { PolicyChange, PolicySnapshot, PolicySpec, PolicyVersionRecord } from '@/lib/contracts/policies';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import { collectChanges, type Edit, type Edited } from './edit';
import { getPolicyRow, policySpecOf, updatePolicy } from './policies';
import { changesIn } from './record-change';
import { createRule, deleteRule, type PlacedRule, placedRuleOf, ruleChange, updateRule } from './rules';
import { weakensPolicy } from './weakening';

interface State {
  policy: PolicySpec;
  rules: Map<string, PlacedRule>;
}

const VERSION = /^[1-9]\d{0,8}$/;
const IN_ORDER = [{ version: 'asc' }, { position: 'asc' }] as const;

export function versionCursor(cursor: string | undefined): number | undefined {
  if (cursor !== undefined && !VERSION.test(cursor))
    throw invalidField('cursor', 'is not a cursor of this list; use next_cursor');
  return cursor === undefined ? undefined : Number(cursor);
}

export async function listVersions(
  { runtime: { db }, workspaceId }: Scope,
  id: string,
  { limit, cursor }: PageQuery,
): Promise<Page<PolicyVersionRecord>> {
  const policy = await getPolicyRow(db, workspaceId, id);
  const below = Math.min(versionCursor(cursor) ?? Infinity, policy.version + 1);
  const oldest = below - limit;
  const rows = await db.policyChange.findMany({
    where: { workspace_id: workspaceId, policy_id: id, version: { gte: oldest, lt: below } },
    orderBy: [...IN_ORDER],
  });
  const versions = new Map<number, PolicyVersionRecord>();
  for (const { version, author, created_at, change } of rows) {
    const item = versions.get(version) ?? { version, author, created_at, changes: [] };
    item.changes.push(...(changesIn({ change }) as PolicyChange[]));
    versions.set(version, item);
  }
  return { items: [...versions.values()].reverse(), next_cursor: oldest > 1 ? String(oldest) : null };
}

/** The policy today and at a version. Its name and whether it is the default are never restored. */
async function compare(
  db: Tx,
  workspace_id: string,
  policy_id: string,
  version: string,
): Promise<{ now: State; then: State }> {
  const row = await getPolicyRow(db, workspace_id, policy_id);
  if (!VERSION.test(version) || Number(version) > row.version) throw notFound('version of this policy');
  const rules = await db.rule.findMany({ where: { workspace_id, policy_id }, orderBy: { id: 'asc' } });
  const now: State = { policy: policySpecOf(row), rules: new Map(rules.map((rule) => [rule.id, placedRuleOf(rule)])) };
  const then: State = { policy: now.policy, rules: new Map() };
  const history = await db.policyChange.findMany({
    where: { workspace_id, policy_id, version: { lte: Number(version) } },
    orderBy: [...IN_ORDER],
  });
  for (const { resource, resource_id, after } of history.flatMap(changesIn)) {
    const rule = after as PlacedRule | undefined;
    if (resource === 'policy') then.policy = { ...(after as PolicySpec), name: row.name, is_default: row.is_default };
    else if (rule?.policy_id === policy_id) then.rules.set(resource_id, rule);
    else then.rules.delete(resource_id);
  }
  return { now, then };
}

function differingRules(now: State, then: State): [string, PlacedRule | undefined, PlacedRule | undefined][] {
  return [...new Set([...now.rules.keys(), ...then.rules.keys()])]
    .filter((id) => !sameJson(now.rules.get(id), then.rules.get(id)))
    .map((id) => [id, now.rules.get(id), then.rules.get(id)]);
}

export async function getVersion(
  { runtime, workspaceId }: Scope,
  id: string,
  version: string,
): Promise<PolicySnapshot> {
  const { now, then } = await compare(runtime.db, workspaceId, id, version);
  const changes = differingRules(now, then).map((difference) => ruleChange(...difference));
  const [before, after] = [now.policy, then.policy];
  if (!sameJson(before, after))
    changes.unshift({
      action: 'update',
      resource: 'policy',
      resource_id: id,
      name: after.name,
      before,
      after,
      weakens: weakensPolicy(before, after),
    });
  return {
    version: Number(version),
    policy: after,
    rules: [...then.rules].map(([ruleId, rule]) => ({ id: ruleId, ...rule })),
    restore_changes: changes as PolicyChange[],
  };
}

export async function restoreVersion(edit: Edit, id: string, version: string): Promise<Edited<undefined>> {
  const { now, then } = await compare(edit.tx, edit.workspaceId, id, version);
  const { changes, take } = collectChanges();
  take(await updatePolicy(edit, id, then.policy));
  for (const [ruleId, current, wanted] of differingRules(now, then)) {
    if (!wanted) take(await deleteRule(edit, ruleId));
    else if (current) take(await updateRule(edit, ruleId, patchBetween(current, wanted)));
    else {
      // A deleted rule gets its id back, so that old decisions link to it. One that moved away is copied.
      const movedAway = await edit.tx.rule.count({ where: { workspace_id: edit.workspaceId, id: ruleId } });
      take(await createRule(edit, wanted, movedAway ? undefined : ruleId));
    }
  }
  return { result: undefined, changes };
}
