import type { SEVERITIES } from '@/lib/engine/anomalies/severity';
import type { StreamEvent } from './event';

export type Severity = 'informational' | (typeof SEVERITIES)[number];

/** One scale, from which OCSF's and OpenTelemetry's are both taken. */
export function severityOf({ verdict, ran_anyway, anomaly, change }: StreamEvent): Severity {
  if (anomaly) return anomaly.severity as Severity;
  if (ran_anyway) return 'high';
  if (verdict === 'deny' || change?.weakens) return 'medium';
  return verdict && verdict !== 'allow' ? 'low' : 'informational';
}
