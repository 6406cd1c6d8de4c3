export const ANOMALY_KINDS = ['rate_spike', 'burn_spike', 'retry_loop', 'novel_path', 'novel_destination'] as const;
export type AnomalyKind = (typeof ANOMALY_KINDS)[number];

export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const FIXES = ['rate_limit', 'review', 'block_tool', 'allow_list'] as const;
export type Fix = (typeof FIXES)[number];

interface Evidence {
  kind: AnomalyKind;
  count: number;
  z_score: number;
  risky: boolean;
  /** Of a new destination, which is ranked once, when it is found. */
  severity?: number;
}

const HIGH_Z_SCORE = 15;
const LONG_LOOP_CALLS = 100;

/** A position in `SEVERITIES`. Great size adds one, and so does egress or a risky tool. */
export function severityRank({ kind, count, z_score, risky, severity = 0 }: Evidence): number {
  if (kind === 'novel_destination') return severity;
  if (kind === 'novel_path') return risky ? 2 : 0;
  const large = kind === 'retry_loop' ? count >= LONG_LOOP_CALLS : z_score >= HIGH_Z_SCORE;
  return 1 + Number(large) + Number(risky);
}

export function rankOf(severity: string): number {
  return SEVERITIES.findIndex((name) => name === severity);
}

export function severityOf(rank: number): Severity {
  return SEVERITIES[rank] ?? 'critical';
}

export function suggestFix({ kind, risky }: Pick<Evidence, 'kind' | 'risky'>): Fix {
  if (kind === 'novel_destination') return 'review';
  if (kind !== 'novel_path') return 'rate_limit';
  return risky ? 'block_tool' : 'review';
}

/** The fixes that can answer a kind of finding. */
export function fixesFor(kind: AnomalyKind): Fix[] {
  return kind === 'novel_destination' ? ['review', 'allow_list', 'block_tool'] : ['rate_limit', 'review', 'block_tool'];
}
