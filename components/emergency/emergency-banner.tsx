'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { Siren, Snowflake } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '@/components/shared/banner';
import { Time } from '@/components/shared/time';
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
  const reviewAt = can('events:read') && '/firewall/emergency';
  return (
    <>
      {break_glass && (
        <Banner
          tone="danger"
          icon={Siren}
          reviewAt={reviewAt}
          headline={
            <>
              Approvals are bypassed until <Time value={break_glass.until} format="clock" />.
            </>
          }
        >
          {break_glass.reason}
        </Banner>
      )}
      {freezes > 0 && (
        <Banner
          tone={workspace_frozen ? 'danger' : 'accent'}
          icon={Snowflake}
          reviewAt={reviewAt}
          headline={
            workspace_frozen ? 'This workspace is frozen.' : `${plural(freezes, 'freeze is', 'freezes are')} in force.`
          }
        >
          {workspace_frozen ? 'Every call is denied.' : 'Frozen runs, keys, users and tools are denied.'}
        </Banner>
      )}
    </>
  );
}
