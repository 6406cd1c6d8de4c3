import { Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { Callout } from '@/components/ui/callout';
import type { Freeze } from '@/lib/contracts/emergency';
import { ThawButton } from './thaw-button';

/** Says that something is frozen; with no `subject`, a trace's run or that run's key. */
export function FreezeNotice({ freeze, subject }: { freeze: Freeze; subject?: string }): ReactNode {
  const { target, name, reason, created_by, created_at } = freeze;
  return (
    <Callout
      tone="accent"
      icon={Snowflake}
      action={<ThawButton freeze={freeze} />}
      className="items-center py-1 *:first:mt-0"
    >
      <span className="font-medium">{subject ?? (target === 'run' ? 'This run' : `Its key, ${name},`)} is frozen.</span>{' '}
      {reason}{' '}
      <span className="text-fg-muted">
        {created_by}, <Time value={created_at} />
      </span>
    </Callout>
  );
}
