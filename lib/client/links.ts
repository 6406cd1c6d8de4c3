import { withQuery } from '@/lib/contracts/endpoint-input';
import type { Rule } from '@/lib/engine/model/rule-types';

/** The addresses by which one screen opens another. */
export const links = {
  /** Takes the API's filters, `range`, and `event` to open one. */
  events: (query: Record<string, string | undefined> = {}): string => withQuery('/firewall/events', query),
  /** Browsers resolve `.` and `..` out of a path, so a run of that name opens in the event log. */
  run: (runId: string, event?: string): string =>
    /^\.\.?$/.test(runId)
      ? links.events({ run_id: runId, event })
      : withQuery(`/firewall/runs/${encodeURIComponent(runId)}`, { event }),
  rule: (id: string): string => `/firewall/rules/${encodeURIComponent(id)}`,
  draftRule: (draft: Partial<Rule>): string => withQuery('/firewall/rules/new', { draft: JSON.stringify(draft) }),
  policy: (id: string): string => `/firewall/policies/${encodeURIComponent(id)}`,
  tool: (toolId: string): string => withQuery('/firewall/tools', { tool: toolId }),
  key: (id: string): string => withQuery('/keys', { key: id }),
  person: (userId: string): string => withQuery('/firewall/people', { user: userId }),
  approval: (id: string): string => withQuery('/firewall/approvals', { approval: id }),
  anomaly: (id: string): string => withQuery('/firewall/anomalies', { finding: id }),
};
