import { Ban, Eye, Hand, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { formatCount } from '@/lib/client/format';
import type { Run } from '@/lib/contracts/runs';

export function RunOutcome({ run: { chains, denied, held, flagged } }: { run: Run }): ReactNode {
  if (chains + denied + held + flagged === 0)
    return <span className="whitespace-nowrap text-fg-muted">All allowed</span>;
  return (
    <span className="flex gap-1 max-md:flex-col max-md:items-start">
      {chains > 0 && (
        <Badge tone="violet" icon={Workflow}>
          Chain
        </Badge>
      )}
      {denied > 0 && (
        <Badge tone="danger" icon={Ban}>
          {formatCount(denied)} denied
        </Badge>
      )}
      {held > 0 && (
        <Badge tone="warning" icon={Hand}>
          {formatCount(held)} held
        </Badge>
      )}
      {flagged > 0 && (
        <Badge tone="accent" icon={Eye}>
          {formatCount(flagged)} flagged
        </Badge>
      )}
    </span>
  );
}
