/** Stands for the tools, or the findings, that were too many to follow one by one. */
export const MANY = '(many)';

/** What detection knows of a call, live or imported. */
export interface ObservedCall {
  at: number;
  key_id: string;
  tool_name: string;
  /** The run's previous tool, when it is another. */
  from_tool: string | null;
  run_id: string | null;
  conversation_id: string | null;
  /** Equal for the same tool and arguments; null when they are not known. */
  args_digest: string | null;
  /** Egress, or a tool of a high-risk tier. */
  risky: boolean;
  registered: boolean;
  destinations?: string[];
  /** It was held or denied, so it did not reach them. */
  stopped?: boolean;
}
