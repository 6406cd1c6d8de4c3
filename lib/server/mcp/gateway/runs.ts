import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { CallContext } from '@/lib/contracts/decisions';
import { type McpUse, SESSION_RUN_PREFIX } from '@/lib/contracts/mcp-gateway';
import type { Key } from '@/lib/engine/config-types';
import { DAY_MS } from '@/lib/engine/units';

const digest = (parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'hex');

/** The trace and provenance need a run, so a caller with no session and no run of its own gets one a day. */
export function dailyRunId({ id }: Key, { user_id, tenant_id, conversation_id }: CallContext): string {
  return `mcp-${new Date().toISOString().slice(0, 10)}-${digest([id, user_id, tenant_id, conversation_id]).slice(0, 10)}`;
}

// An approval belongs to a run, and some clients open a new session for every call.
const heldRuns = new LRUCache<string, string>({ max: 10_000, ttl: DAY_MS });

const identityOf = (key: Key, toolId: string, use: McpUse): string =>
  digest([key.id, toolId, use.name, use.arguments, use.context.user_id, use.context.tenant_id]);

/** The call's run; for a call that was held in an earlier session, that session's. */
export function runOf(key: Key, toolId: string, use: McpUse): string | undefined {
  const { run_id } = use.context;
  if (heldRuns.size === 0 || !run_id?.startsWith(SESSION_RUN_PREFIX)) return run_id;
  const identity = identityOf(key, toolId, use);
  const earlier = heldRuns.get(identity);
  heldRuns.delete(identity);
  return earlier ?? run_id;
}

export function rememberHeld(key: Key, toolId: string, use: McpUse, runId: string | undefined): void {
  if (runId?.startsWith(SESSION_RUN_PREFIX)) heldRuns.set(identityOf(key, toolId, use), runId);
}
