import type { Decision } from '@/lib/contracts/decisions';
import type { McpAdmission, McpUse } from '@/lib/contracts/mcp-gateway';
import type { Key } from '@/lib/engine/model/config-types';
import { builtIn } from '@/lib/engine/model/finding';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { evaluate, evaluateRead } from '@/lib/server/decision/gateway/evaluate';
import { readCallOrFlaw } from '@/lib/server/decision/gateway/read-call';
import { holdSecondsOf } from '@/lib/server/decision/gateway/wait';
import { CONTENT_TOOLS, toolIdOf } from '../servers/content-tools';
import type { CatalogServer } from './catalog';
import { rememberHeld, runOf } from './runs';

// Clients give up on a request after 60 seconds, and the call still has to run.
const DEFAULT_HOLD_SECONDS = 30;
const DEFAULT_TIMEOUT_MS = 60_000;

/** The tool, and its arguments, as which a use is judged. */
function callOf(
  server: CatalogServer,
  { kind, name, arguments: given, just_listed }: McpUse,
): { name: string; arguments: unknown } | undefined {
  if (kind === 'tool') {
    const pin = server.pins.get(name);
    // A sync uses the shared credentials, so a tool that it missed may still be there for a tenant.
    const isGone = pin?.missing && server.transport === 'http' && !just_listed;
    return pin && !isGone ? { name, arguments: given } : undefined;
  }
  const content = CONTENT_TOOLS[kind];
  if (!server[content.allowance]) return undefined;
  return { name: content.name, arguments: kind === 'resource' ? { uri: name } : { name, arguments: given ?? {} } };
}

function toAdmission(key: Key, decision: Decision): McpAdmission {
  const { decision_id, reason, reason_code, retry_after_seconds, approval } = decision;
  if (decision.allowed)
    return {
      outcome: 'allowed',
      decision_id,
      arguments: decision.arguments,
      timeout_ms: decision.timeout_ms ?? DEFAULT_TIMEOUT_MS,
    };
  if (decision.verdict === 'deny' || !approval)
    return { outcome: 'denied', decision_id, reason_code, reason, retry_after_seconds };
  const hold_seconds = holdSecondsOf(key, DEFAULT_HOLD_SECONDS);
  return { outcome: 'held', approval_id: approval.id, reason, hold_seconds, question: approval.question };
}

const NO_SUCH_TOOL = builtIn('invalid_call', 'deny', 'Unknown tool', 'No MCP server offers a tool of this name.');

export async function logUnknownTool(agent: Agent, tool_name: string, context: McpUse['context']): Promise<void> {
  const { call } = readCallOrFlaw({ ...context, tool_name });
  await evaluateRead(agent, { call, flaw: NO_SUCH_TOOL }, { surface: 'mcp' });
}

export async function admit(agent: Agent, server: CatalogServer, use: McpUse): Promise<McpAdmission> {
  if (use.unknown) await logUnknownTool(agent, toolIdOf(server, use.name), use.context);
  const call = use.unknown ? undefined : callOf(server, use);
  if (!call) return { outcome: 'unknown' };
  const { key } = agent;
  const tool_name = toolIdOf(server, call.name);
  const run_id = await runOf(agent, tool_name, use);
  const redeem = !use.unreachable;
  const request = {
    ...use.context,
    run_id,
    tool_name,
    arguments: call.arguments,
    approval_id: redeem ? use.approval_id : undefined,
  };
  const pin = use.kind === 'tool' ? server.pins.get(use.name) : undefined;
  // A client that does not say which definition it has may have any that was ever reported.
  const isApproved = use.hash === undefined ? !pin?.hasUnapproved : pin?.approved.has(use.hash);
  const unreviewed = pin && server.transport === 'stdio' && !isApproved && !use.unreachable;
  const admission = toAdmission(
    key,
    await evaluate(agent, request, { surface: 'mcp', cannotPoll: true, redeem, unreviewed }),
  );
  if (admission.outcome === 'held') rememberHeld(key, tool_name, use, run_id, admission.approval_id);
  if (admission.outcome === 'allowed' && pin) admission.definition = pin.approved.get(use.hash ?? '') ?? pin.definition;
  return admission;
}
