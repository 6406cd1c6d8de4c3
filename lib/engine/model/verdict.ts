/** Mildest first. */
export const VERDICTS = ['allow', 'audit', 'sanitize', 'pending_approval', 'deny'] as const;
export type Verdict = (typeof VERDICTS)[number];

const STRICTNESS: Record<Verdict, number> = { allow: 0, audit: 1, sanitize: 2, pending_approval: 3, deny: 4 };

export function isStricter(verdict: Verdict, than: Verdict): boolean {
  return STRICTNESS[verdict] > STRICTNESS[than];
}

export function strictestFirst(a: { verdict: Verdict }, b: { verdict: Verdict }): number {
  return STRICTNESS[b.verdict] - STRICTNESS[a.verdict];
}

export function isAllowed(verdict: Verdict): boolean {
  return !isStricter(verdict, 'sanitize');
}

export const REASON_CODES = [
  'no_match',
  'rule',
  'default_verdict',
  'sequence',
  'provenance',
  'after_reading',
  'new_destination',
  'budget',
  'deferred',
  'read_only',
  'row_cap',
  'unknown_tool',
  'tool_disabled',
  'caller_not_allowed',
  'invalid_arguments',
  'invalid_call',
  'missing_scope',
  'scope_blocked',
  'scope_requires_approval',
  'risk_tier',
  'approval_policy',
  'approved',
  'approval_invalid',
  'bypassed',
  'ran_anyway',
  'frozen',
] as const;
export type ReasonCode = (typeof REASON_CODES)[number];
