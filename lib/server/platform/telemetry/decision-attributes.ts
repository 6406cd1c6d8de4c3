import type { Attributes } from '@opentelemetry/api';
import type { DecisionEntry } from '@/lib/engine/model/entries';

/** Names and verdicts only. Arguments and the ids of end users never leave in a span. */
export function verdictAttributes(workspaceId: string, decisionId: string, entry: DecisionEntry): Attributes {
  return {
    'gen_ai.tool.call.id': entry.call_id,
    'gen_ai.agent.id': entry.agent_id,
    'gen_ai.conversation.id': entry.conversation_id,
    'sluice.workspace_id': workspaceId,
    'sluice.decision_id': decisionId,
    'sluice.key_id': entry.key_id,
    'sluice.run_id': entry.run_id,
    'sluice.surface': entry.surface,
    'sluice.verdict': entry.verdict,
    'sluice.shadow_verdict': entry.shadow_verdict,
    'sluice.reason_code': entry.reason_code,
    'sluice.rule_ids': entry.matches?.map((match) => match.rule_id),
  };
}
