import {
  Activity,
  ChevronDown,
  ChevronsUp,
  ChevronUp,
  Equal,
  Flame,
  Globe,
  type LucideIcon,
  Repeat,
  Route,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { formatCount, formatUsd, humanize } from '@/lib/client/format';
import type { Anomaly } from '@/lib/contracts/anomalies';
import type { Metric } from '@/lib/engine/anomalies/series';

export const FINDING_REFRESH_MS = 5000;

export const kindIcons: Record<Anomaly['kind'], LucideIcon> = {
  rate_spike: Activity,
  burn_spike: Flame,
  retry_loop: Repeat,
  novel_path: Route,
  novel_destination: Globe,
};

const severityLooks: Record<Anomaly['severity'], { tone: Tone; icon: LucideIcon }> = {
  low: { tone: 'neutral', icon: ChevronDown },
  medium: { tone: 'accent', icon: Equal },
  high: { tone: 'warning', icon: ChevronUp },
  critical: { tone: 'danger', icon: ChevronsUp },
};

export function isSpike({ kind }: Anomaly): boolean {
  return kind === 'rate_spike' || kind === 'burn_spike';
}

export function formatterOf(metric: Metric): (value: number) => string {
  return metric === 'cost' ? formatUsd : (calls) => formatCount(Math.round(calls));
}

export function titleOf({ from_tool, tool_name, destination }: Anomaly): string {
  if (destination) return destination;
  return from_tool ? `${from_tool} → ${tool_name}` : tool_name;
}

export function SeverityBadge({ severity }: Pick<Anomaly, 'severity'>): ReactNode {
  return <Badge {...severityLooks[severity]}>{humanize(severity)}</Badge>;
}

export function StateBadges({ finding }: { finding: Anomaly }): ReactNode {
  return (
    <>
      {finding.status !== 'open' && <Badge>{humanize(finding.status)}</Badge>}
      {finding.rule_id && <Badge tone="success">Rule saved</Badge>}
      {finding.imported && <Badge tone="violet">Imported</Badge>}
    </>
  );
}
