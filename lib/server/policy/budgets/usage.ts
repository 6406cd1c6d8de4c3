import { MOST_SUBJECTS_RANKED, type usageEndpoint } from '@/lib/contracts/budgets';
import type { PageQuery } from '@/lib/contracts/common';
import type { ResponseInputOf } from '@/lib/contracts/endpoint';
import { ApiError } from '@/lib/contracts/errors';
import { can } from '@/lib/contracts/roles';
import { isBudget } from '@/lib/contracts/rule-spec';
import type { Tally } from '@/lib/engine/budgets/tally';
import { fullestFirst, type Usage, usageOf } from '@/lib/engine/budgets/usage';
import { toUsd } from '@/lib/engine/model/units';
import type { Budget } from '@/lib/engine/rules/compile-rule';
import { query, rowsWhere } from '@/lib/server/decision/ledger/sql';
import type { Scope } from '@/lib/server/decision/scope';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { positionInCursor } from '@/lib/server/platform/paging';
import { getRuleRow, ruleSpecOf } from '@/lib/server/policy/policies/rules';

const CHUNK = 500;

/** A meter's cells are named `ID:…`, and `;` follows `:`. */
const LATEST_CELLS = `
  SELECT key FROM cells
  WHERE workspace_id = $1 AND key > $2 || ':' AND key < $2 || ';' AND (expires_at IS NULL OR expires_at > $3)
  ORDER BY seq DESC LIMIT ${MOST_SUBJECTS_RANKED + 1}`;

/** From the very cells that decisions are judged by, so it cannot disagree with a verdict. */
async function rank(
  { runtime, workspaceId }: Scope,
  budget: Budget,
  now: number,
): Promise<{ ranked: Usage[]; partial: boolean }> {
  await runtime.ledgers.of(workspaceId).checkpoint();
  const found = await query<{ key: string }>(runtime.pool, LATEST_CELLS, [workspaceId, budget.meter.id, now]);
  const keys = found.slice(0, MOST_SUBJECTS_RANKED).map(({ key }) => key);
  const usages: Usage[] = [];
  for (const pace = createPacer(); keys.length > 0; await pace()) {
    const cells = await query<{ key: string; value: string }>(
      runtime.pool,
      `SELECT key, value FROM ${rowsWhere('cells', 'key', 'text')}`,
      [workspaceId, keys.splice(0, CHUNK)],
    );
    usages.push(...cells.map(({ key, value }) => usageOf(budget, key, JSON.parse(value) as Tally, now)));
  }
  return {
    ranked: usages.filter(({ used }) => used > 0).sort(fullestFirst),
    partial: found.length > MOST_SUBJECTS_RANKED,
  };
}

/** A budget that is switched off counts nothing. */
export async function readUsage(
  scope: Scope,
  ruleId: string,
  { limit: pageSize, cursor }: PageQuery,
): Promise<ResponseInputOf<typeof usageEndpoint>> {
  const { runtime, workspaceId, actor } = scope;
  const rule = ruleSpecOf(await getRuleRow(runtime.db, workspaceId, ruleId));
  if (!isBudget(rule))
    throw new ApiError('unprocessable', 'This rule is no budget. Only a rate_limit, cap_cost or max_depth has usage.');
  const start = positionInCursor(cursor) ?? 0;
  const { config, now } = await runtime.ledgers.of(workspaceId).submit({ run: ({ config, now }) => ({ config, now }) });
  const budget = config.rules.find((compiled) => compiled.rule.id === ruleId)?.budget;
  const { ranked, partial } = budget ? await rank(scope, budget, now) : { ranked: [], partial: false };

  const inUnit = rule.cap_cost ? toUsd : Number;
  // A rotated key goes on with its predecessors' count.
  const byAge = config.source.keys.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const latestKeys = new Map(byAge.map((key) => [key.lineage_id ?? key.id, key]));
  const items = ranked.slice(start, start + pageSize).map(({ used, limit, refillsAt, resetsAt, ...subject }) => {
    const key = subject.per === 'key' ? latestKeys.get(subject.subject) : undefined;
    return {
      ...subject,
      ...(key && { subject: key.id, name: can(actor, 'keys:read') ? key.name : undefined }),
      ...{ used: inUnit(used), limit: inUnit(limit), remaining: inUnit(Math.max(0, limit - used)) },
      ...{ refills_at: refillsAt ?? null, resets_at: resetsAt ?? null },
    };
  });
  return {
    ...{ items, partial, subjects: ranked.length },
    unit: rule.cap_cost ? 'usd' : rule.max_depth ? 'turns' : 'calls',
    next_cursor: start + pageSize < ranked.length ? String(start + pageSize) : null,
  };
}
