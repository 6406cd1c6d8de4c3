'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { Siren, Snowflake } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Time } from '@/components/shared/time';
import { Callout } from '@/components/ui/callout';
import { useCan } from '@/lib/client/account';
import { plural } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { emergencyEndpoints } from '@/lib/contracts/emergency';
import type { ResponseOf } from '@/lib/contracts/endpoint';

export function useEmergency(): UseQueryResult<ResponseOf<typeof emergencyEndpoints.status>> {
  return useApi(emergencyEndpoints.status, {}, { refreshMs: 15_000 });
}

export function EmergencyBanner(): ReactNode {
  const can = useCan();
  const { freezes = 0, workspace_frozen, break_glass } = useEmergency().data ?? {};
  const review = can('events:read') && (
    <Link href="/firewall/emergency" className="font-medium underline">
      Review
    </Link>
  );
  return (
    <>
      {break_glass && (
        <Callout tone="danger" icon={Siren} action={review} className="py-1.5">
          <span className="font-medium">Approvals are bypassed</span> until{' '}
          <Time value={break_glass.until} format="clock" />: {break_glass.reason}
        </Callout>
      )}
      {freezes > 0 && (
        <Callout tone={workspace_frozen ? 'danger' : 'accent'} icon={Snowflake} action={review} className="py-1.5">
          <span className="font-medium">
            {workspace_frozen
              ? 'This workspace is frozen.'
              : `${plural(freezes, 'freeze is', 'freezes are')} in force.`}
          </span>{' '}
          {workspace_frozen ? 'Every call is denied.' : 'Frozen runs, keys and tools are denied.'}
        </Callout>
      )}
    </>
  );
}
