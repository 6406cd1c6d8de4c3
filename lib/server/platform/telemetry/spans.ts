import type { DecisionEntry, TokenUsage } from '@/lib/engine/model/entries';

export interface ModelRequest {
  operation: 'chat' | 'embeddings';
  protocol: string;
  model: string;
  origin: string;
  decisionId: string;
  conversationId?: string;
}

export interface McpRequest {
  method: string;
  /** Of the tool or the prompt. */
  name?: string;
  meta?: Record<string, unknown>;
}

/** Each span is a child of the one that the calling code runs under. */
export interface Spans {
  decided(workspaceId: string, decisionId: string, entry: DecisionEntry, startedAt: number): void;
  /** Returns what ends it. */
  modelCall(request: ModelRequest): (ending: { usage: TokenUsage; errorType?: string }) => void;
  mcp<Result>(request: McpRequest, work: () => Promise<Result>): Promise<Result>;
  /** `traceparent` and `tracestate`, for a server that is called next. */
  carrier(): Record<string, string>;
}

/** Empty while tracing is off, so that `tracing.spans?.…` loads no library and does not even build its arguments. */
export const tracing: { spans?: Spans } = {};
