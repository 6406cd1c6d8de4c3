import { withQuery } from '@/lib/contracts/endpoint-input';
import type { RuleSpec } from '@/lib/engine/rule-types';

/** The addresses by which one screen opens another. */
export const links = {
  /** Takes the API's filters, `range`, and `event` to open one. */
  events: (query: Record<string, string | undefined> = {}): string => withQuery('/firewall/events', query),
  run: (runId: string, eventId?: string): string =>
    withQuery(`/firewall/runs/${encodeURIComponent(runId)}`, { event: eventId }),
  rule: (id: string): string => `/firewall/rules/${encodeURIComponent(id)}`,
  draftRule: (draft: Partial<RuleSpec>): string => withQuery('/firewall/rules/new', { draft: JSON.stringify(draft) }),
  tool: (toolId: string): string => withQuery('/firewall/tools', { tool: toolId }),
  key: (id: string): string => withQuery('/keys', { key: id }),
  approval: (id: string): string => withQuery('/firewall/approvals', { approval: id }),
  anomaly: (id: string): string => withQuery('/firewall/anomalies', { finding: id }),
};
