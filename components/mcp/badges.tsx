import {
  Ban,
  CircleCheck,
  CircleHelp,
  CloudOff,
  Eye,
  GitCompare,
  type LucideIcon,
  PowerOff,
  Terminal,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { McpGrantView } from '@/lib/contracts/mcp-grants';
import type { McpServerView, McpToolView } from '@/lib/contracts/mcp-servers';

const looks = {
  healthy: ['Healthy', CircleCheck, 'success'],
  unreachable: ['Unreachable', CloudOff, 'danger'],
  unknown: ['Not synced', CircleHelp, 'neutral'],
  local: ['Local', Terminal, 'neutral'],
  off: ['Off', PowerOff, 'neutral'],
  new: ['New', Eye, 'warning'],
  changed: ['Changed', GitCompare, 'danger'],
  approved: ['Approved', CircleCheck, 'success'],
  connected: ['Connected', CircleCheck, 'success'],
  not_connected: ['Not connected', Unplug, 'neutral'],
  ended: ['Ended', Unplug, 'warning'],
  declined: ['Declined', Ban, 'neutral'],
} satisfies Record<string, [string, LucideIcon, Tone]>;

function StateBadge({ state }: { state: keyof typeof looks }): ReactNode {
  const [label, icon, tone] = looks[state];
  return <Badge {...{ icon, tone }}>{label}</Badge>;
}

export function HealthBadge({ server: { enabled, transport, health } }: { server: McpServerView }): ReactNode {
  if (!enabled) return <StateBadge state="off" />;
  return <StateBadge state={transport === 'stdio' ? 'local' : health} />;
}

export function GrantBadge({ status }: Pick<McpGrantView, 'status'>): ReactNode {
  return <StateBadge state={status} />;
}

export function PinBadge({ tool: { status, enabled } }: { tool: McpToolView }): ReactNode {
  return <StateBadge state={status === 'approved' && !enabled ? 'off' : status} />;
}
