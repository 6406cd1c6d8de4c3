import type { ReactNode } from 'react';
import { JsonView } from '@/components/shared/json-view';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import type { Decision } from '@/lib/contracts/decisions';

/** The decisions on one row of calls; a stretch of the same answer is shown once. */
export function Outcome({ decisions, ruleId }: { decisions: Decision[]; ruleId: string }): ReactNode {
  const matched = ({ matches }: Decision): boolean => matches.some(({ rule_id }) => rule_id === ruleId);
  const stretches: { decision: Decision; count: number }[] = [];
  for (const decision of decisions) {
    const last = stretches.at(-1);
    if (last?.decision.verdict === decision.verdict && matched(last.decision) === matched(decision)) last.count++;
    else stretches.push({ decision, count: 1 });
  }
  return stretches.map(({ decision, count }) => (
    <div key={decision.decision_id} className="flex flex-col gap-1 rounded-md bg-canvas px-2 py-1.5 text-xs">
      <div className="flex flex-wrap items-center gap-1.5">
        <VerdictBadge verdict={decision.verdict} />
        {decision.shadow_verdict && <VerdictBadge verdict={decision.shadow_verdict} shadow />}
        {count > 1 && <span className="tabular-nums">× {count}</span>}
        <span className={matched(decision) ? 'font-medium' : 'text-fg-muted'}>
          {matched(decision) ? 'This rule matched' : 'This rule did not match'}
        </span>
      </div>
      {decision.matches.length > 0 && <p className="wrap-anywhere text-fg-muted">{decision.reason}</p>}
      {decision.arguments && <JsonView label="Arguments to run" value={decision.arguments} />}
    </div>
  ));
}
