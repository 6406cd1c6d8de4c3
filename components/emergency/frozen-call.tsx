import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import type { Approval } from '@/lib/contracts/approvals';

export function FrozenBadge(): ReactNode {
  return (
    <Badge tone="danger" icon={Snowflake}>
      Frozen
    </Badge>
  );
}

export function FrozenCallWarning({ approval: { frozen } }: { approval: Approval }): ReactNode {
  if (!frozen) return null;
  return (
    <Callout tone="warning" icon={Snowflake} title={`Its ${frozen} is frozen`}>
      Even if it is approved, this call is denied until someone thaws the {frozen}.
    </Callout>
  );
}
