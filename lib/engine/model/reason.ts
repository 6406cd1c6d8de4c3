import type { DecisionEntry, Match } from './entries';
import { hasConditions } from './rule-types';
import type { Verdict } from './verdict';

const OUTCOMES: Record<Verdict, string> = {
  allow: 'Allowed',
  audit: 'Flagged',
  sanitize: 'Changed',
  pending_approval: 'Held for approval',
  deny: 'Denied',
};

function explain({ rule_id, reason_code, label, detail, sequence }: Match, outcome: string): string {
  if (rule_id === reason_code && detail) return `${outcome}. ${detail}`;
  const chain = sequence?.steps.map((step) => {
    const { match, min_count = 1, egress } = step;
    const tools = hasConditions(step) ? `${match} (with conditions)` : match;
    const leaving = egress === 'new' ? 'egress to a new destination' : 'egress';
    const calls = egress ? (tools === '*' ? leaving : `${leaving} by ${tools}`) : tools;
    return min_count > 1 ? `${min_count} × ${calls}` : calls;
  });
  const why = chain ? `It completes the sequence ${chain.join(' → ')}.` : detail;
  return `${outcome} by "${label}".${why ? ` ${why}` : ''}`;
}

/** The sentence that a person or a model reads. It is made from the entry, so the log need not store it. */
export function reasonOf({ verdict, shadow_verdict, matches, bypassed, approved, ran_anyway }: DecisionEntry): string {
  if (!matches) return 'No rule matched.';
  if (bypassed) return 'Allowed without approval, because a break-glass bypass is on.';
  const overruled = ran_anyway && matches.find((match) => match.shadow_verdict === shadow_verdict);
  if (overruled) return explain(overruled, `It ran, although it was ${shadow_verdict === 'deny' ? 'denied' : 'held'}`);
  if (matches.some(({ waived }) => waived)) return approved?.edited ? 'Approved with edited arguments.' : 'Approved.';
  const onTrial =
    verdict === 'audit'
      ? matches.find((match) => shadow_verdict && match.shadow_verdict === shadow_verdict)
      : undefined;
  if (onTrial && shadow_verdict)
    return explain(onTrial, `Recorded only; would be ${OUTCOMES[shadow_verdict].toLowerCase()}`);
  const deciding = matches.find((match) => match.verdict === verdict);
  return deciding ? explain(deciding, OUTCOMES[verdict]) : `${OUTCOMES[verdict]}.`;
}
