import {
  Activity,
  CornerDownRight,
  type LucideIcon,
  MessageSquare,
  PackageOpen,
  Settings,
  Sparkles,
  StickyNote,
  UserCheck,
  Wrench,
} from 'lucide-react';
import type { LogEvent } from '@/lib/contracts/event';
import type { Surface } from '@/lib/engine/rule-types';

export const typeLooks: Record<LogEvent['type'], { label: string; icon: LucideIcon }> = {
  decision: { label: 'Tool call', icon: Wrench },
  model_call: { label: 'Model call', icon: Sparkles },
  offer: { label: 'Offered tool', icon: PackageOpen },
  result: { label: 'Result', icon: CornerDownRight },
  message: { label: 'Message', icon: MessageSquare },
  approval: { label: 'Approval', icon: UserCheck },
  anomaly: { label: 'Anomaly', icon: Activity },
  note: { label: 'Note', icon: StickyNote },
  config: { label: 'Configuration', icon: Settings },
};

export const surfaceLabels: Record<Surface, string> = {
  api: 'API',
  inbound: 'Relay request',
  response: 'Relay response',
  mcp: 'MCP',
};

export function eventTitle({ type, tool_name, model }: LogEvent): string {
  return (type === 'model_call' ? model : undefined) ?? tool_name ?? typeLooks[type].label;
}

/** The few words that a row has room for: what decided, or what happened. */
export function eventCause({ matches = [], verdict, summary }: LogEvent): string | undefined {
  return summary ?? (matches.find((match) => match.verdict === verdict) ?? matches[0])?.label;
}
