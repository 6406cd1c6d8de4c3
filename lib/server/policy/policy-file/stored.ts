import type { PolicySpec } from '@/lib/contracts/policies';
import type { ToolDefinition } from '@/lib/contracts/tool-fields';
import { PINNED_FIELDS } from '@/lib/contracts/tools';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { query } from '@/lib/server/decision/ledger/sql';
import type { Tx } from '@/lib/server/platform/db/client';
import { policySpecOf } from '@/lib/server/policy/policies/policies';
import { ruleSpecOf } from '@/lib/server/policy/policies/rules';
import { toolDefinitionOf } from '@/lib/server/policy/tools/tools';

export interface StoredPolicy {
  id: string;
  spec: PolicySpec;
  /** Oldest first, which is how rules of one priority run. */
  rules: { id: string; spec: RuleSpec }[];
}

export interface StoredTool {
  id: string;
  spec: ToolDefinition;
  fromMcp: boolean;
}

export interface Stored {
  policies: StoredPolicy[];
  tools: StoredTool[];
}

/** An MCP server's review owns these. Were `enabled` in a file, the next apply would release a changed tool. */
const REVIEWED_FIELDS: readonly string[] = [...PINNED_FIELDS, 'enabled'];

export function withoutReviewedFields(tool: ToolDefinition): object {
  return Object.fromEntries(Object.entries(tool).filter(([field]) => !REVIEWED_FIELDS.includes(field)));
}

/** `xmin` is new whenever a row is written, and every change to a rule writes its policy's version. */
const STAMP = `
  SELECT md5(coalesce(string_agg(id || ' ' || xmin::text, ' ' ORDER BY id), '')) AS stamp
  FROM (SELECT id, xmin FROM policies WHERE workspace_id = $1 UNION ALL SELECT id, xmin FROM tools WHERE workspace_id = $1) written`;

/** Stays the same for as long as what `readStored` gives does. */
export async function readStamp(db: Tx, workspaceId: string): Promise<string | undefined> {
  return (await query<{ stamp: string }>(db, STAMP, [workspaceId]))[0]?.stamp;
}

export async function readStored(db: Tx, workspace_id: string): Promise<Stored> {
  const where = { workspace_id };
  const policies = await db.policy.findMany({ where, orderBy: { id: 'asc' } });
  const rules = await db.rule.findMany({ where, orderBy: { id: 'asc' } });
  const tools = await db.tool.findMany({ where, orderBy: { tool_id: 'asc' } });
  return {
    policies: policies.map((row) => ({
      id: row.id,
      spec: policySpecOf(row),
      rules: rules
        .filter(({ policy_id }) => policy_id === row.id)
        .map((rule) => ({ id: rule.id, spec: ruleSpecOf(rule) })),
    })),
    tools: tools.map((row) => ({ id: row.id, spec: toolDefinitionOf(row), fromMcp: row.mcp_server_id !== null })),
  };
}
