import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { CallContext } from '@/lib/contracts/decisions';
import { type McpUse, SESSION_RUN_PREFIX } from '@/lib/contracts/mcp-gateway';
import { isWaiting } from '@/lib/engine/history/approval';
import type { Key } from '@/lib/engine/model/config-types';
import { DAY_MS } from '@/lib/engine/model/units';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { waitForApproval } from '@/lib/server/decision/gateway/wait';

const digest = (parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'hex');

/** The trace and provenance need a run, so a caller with no session and no run of its own gets one a day. */
export function dailyRunId({ id }: Key, { user_id, tenant_id, conversation_id }: CallContext): string {
  return `mcp-${new Date().toISOString().slice(0, 10)}-${digest([id, user_id, tenant_id, conversation_id]).slice(0, 10)}`;
}

// An approval belongs to a run, and some clients open a new session for every call.
const heldRuns = new LRUCache<string, string>({ max: 10_000, ttl: DAY_MS });

// By tool, the latest held calls, which may come back with the arguments that an approver gave them.
const editable = new LRUCache<string, Map<string, string>>({ max: 10_000, ttl: DAY_MS });
const EDITABLE_PER_TOOL = 8;

const toolOf = (key: Key, toolId: string, { context }: McpUse): string =>
  digest([key.id, toolId, context.user_id, context.tenant_id]);

const identityOf = (tool: string, use: McpUse): string => digest([tool, use.name, use.arguments ?? {}]);

async function runOfEdit(agent: Agent, tool: string, use: McpUse): Promise<string | undefined> {
  const runs = editable.get(tool);
  for (const [approvalId, runId] of runs ?? []) {
    if (runId === use.context.run_id) continue;
    const approval = await waitForApproval(agent, approvalId, { waitMs: 0 }).catch(() => undefined);
    if (approval?.arguments && isDeepStrictEqual(approval.arguments, use.arguments)) return runId;
    if (!approval || !(approval.arguments || isWaiting(approval.state))) runs?.delete(approvalId);
  }
  return undefined;
}

/** The call's run; for a call that was held in an earlier session, that session's. */
export async function runOf(agent: Agent, toolId: string, use: McpUse): Promise<string | undefined> {
  const { run_id } = use.context;
  if (heldRuns.size + editable.size === 0 || !run_id?.startsWith(SESSION_RUN_PREFIX)) return run_id;
  const tool = toolOf(agent.key, toolId, use);
  const identity = identityOf(tool, use);
  const earlier = heldRuns.get(identity);
  heldRuns.delete(identity);
  return earlier ?? (await runOfEdit(agent, tool, use)) ?? run_id;
}

export function rememberHeld(
  key: Key,
  toolId: string,
  use: McpUse,
  runId: string | undefined,
  approvalId: string,
): void {
  if (!runId?.startsWith(SESSION_RUN_PREFIX)) return;
  const tool = toolOf(key, toolId, use);
  heldRuns.set(identityOf(tool, use), runId);
  editable.set(tool, new Map([...(editable.get(tool) ?? []), [approvalId, runId] as const].slice(-EDITABLE_PER_TOOL)));
}
