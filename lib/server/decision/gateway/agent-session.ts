import { CLAUDE_CODE } from '@/lib/engine/tools/catalog/claude-code';
import { CODEX } from '@/lib/engine/tools/catalog/codex';
import type { Family } from '@/lib/engine/tools/catalog/family';
import { OPENCODE } from '@/lib/engine/tools/catalog/opencode';
import type { Incoming } from '@/lib/server/platform/http/message';

/** What a coding agent says of itself in its requests to a model. */
export interface AgentSession {
  /** Its own tools. */
  family: Family;
  /** Shared with its subagents and its hook, so that a call seen twice counts once. It outlives a compaction. */
  run_id: string;
  conversation_id?: string;
  /** A model wrote its prompt. */
  isSubagent: boolean;
}

export function agentSessionOf(request: Pick<Incoming, 'header'>): AgentSession | undefined {
  const claude = request.header('x-claude-code-session-id');
  const isClaudeSubagent = Boolean(request.header('x-claude-code-agent-id'));
  if (claude) return { family: CLAUDE_CODE, run_id: claude, isSubagent: isClaudeSubagent };

  const [codex, thread] = [request.header('session-id'), request.header('thread-id')];
  // Alone, so plain a name could be any application's.
  if (codex && (thread || request.header('originator')))
    return {
      family: CODEX,
      run_id: codex,
      conversation_id: thread,
      isSubagent: Boolean(request.header('x-openai-subagent')),
    };

  const opencode = request.header('user-agent')?.startsWith('opencode/') && request.header('x-session-affinity');
  const parent = request.header('x-parent-session-id');
  return opencode
    ? { family: OPENCODE, run_id: parent || opencode, conversation_id: opencode, isSubagent: Boolean(parent) }
    : undefined;
}
