import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChainSteps } from '@/components/events/match-list';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Button } from '@/components/ui/button';
import { formatDuration } from '@/lib/client/format-time';
import type { Chain } from '@/lib/contracts/event';

interface ChainListProps {
  chains: readonly Chain[];
  marked: Chain;
  onMark: (chain: Chain) => void;
  onOpen: (eventId: string) => void;
}

export function ChainList({ chains, marked, onMark, onOpen }: ChainListProps): ReactNode {
  return (
    <ul
      aria-label="Completed sequences"
      className="divide-y divide-violet/15 rounded-lg border border-violet/20 bg-violet-soft/60"
    >
      {chains.map((chain) => (
        <li key={chain.rule_id} className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3 py-2">
          <p className="flex min-w-0 items-center gap-2">
            <Workflow aria-hidden className="size-4 shrink-0 text-violet" />
            <span className="font-medium wrap-anywhere">{chain.label}</span>
            <VerdictBadge verdict={chain.shadow_verdict ?? chain.verdict} shadow={Boolean(chain.shadow_verdict)} />
          </p>
          <ChainSteps chain={chain} />
          {chain.window_seconds > 0 && (
            <span className="text-xs text-fg-muted">within {formatDuration(chain.window_seconds * 1000)}</span>
          )}
          {chain === marked ? (
            <Button size="sm" className="ml-auto" onClick={() => onOpen(chain.decision_id)}>
              Go to the last call
            </Button>
          ) : (
            <Button size="sm" variant="ghost" className="ml-auto" onClick={() => onMark(chain)}>
              Mark these steps
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
