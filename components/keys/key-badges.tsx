import { Eye, ShieldCheck, UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { FrozenBadge } from '@/components/emergency/frozen-call';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import { humanize } from '@/lib/client/format';
import type { ListedKey } from '@/lib/contracts/keys';

export function KeyStatusBadge({
  agentKey: { status, mode, frozen, needs_owner },
}: {
  agentKey: ListedKey;
}): ReactNode {
  if (status !== 'active') return <Badge>{humanize(status)}</Badge>;
  if (frozen) return <FrozenBadge />;
  if (needs_owner && mode !== 'observe')
    return (
      <Badge tone="warning" icon={UserX}>
        Needs an owner
      </Badge>
    );
  return mode === 'observe' ? (
    <Badge tone="warning" icon={Eye}>
      Observing
    </Badge>
  ) : (
    <Badge tone="success" icon={ShieldCheck}>
      Enforcing
    </Badge>
  );
}

function toneOf(scope: string): Tone {
  if (scope.endsWith('_blocked')) return 'danger';
  return scope.endsWith('_requires_approval') ? 'warning' : 'neutral';
}

export function ScopeList({ scopes, most = Infinity }: { scopes: readonly string[]; most?: number }): ReactNode {
  if (scopes.length === 0) return <span className="text-fg-muted">None</span>;
  return (
    <span className="flex flex-wrap items-center gap-1">
      {scopes.slice(0, most).map((scope) => (
        <Badge key={scope} mono tone={toneOf(scope)}>
          {scope}
        </Badge>
      ))}
      {scopes.length > most && <span className="text-xs text-fg-muted">+{scopes.length - most}</span>}
    </span>
  );
}
