'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { describeGaps } from '@/components/connect/enforce-guide';
import { PermissionButton } from '@/components/shared/permission-button';
import { Callout } from '@/components/ui/callout';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { connectEndpoints } from '@/lib/contracts/connect';
import { keyEndpoints } from '@/lib/contracts/keys';

export function ObserveNotice({ id }: { id: string }): ReactNode {
  const enforce = useApiMutation(keyEndpoints.update, { success: 'This key is now enforced' });
  const observed = useApi(connectEndpoints.observedMany, { query: { key_ids: id } }).data;
  const gaps = observed && describeGaps(observed);
  const action = (
    <PermissionButton
      permission="keys:write"
      size="sm"
      loading={enforce.isPending}
      onClick={() => enforce.mutate({ params: { id }, body: { mode: 'enforce' } })}
    >
      Start enforcing
    </PermissionButton>
  );
  return (
    <>
      <Callout tone="warning" title="Observe mode" action={action}>
        This key’s tool calls are recorded, and none is blocked. {gaps}{' '}
        {gaps && (
          <Link href={`/firewall/connect?key=${id}`} className="link">
            Register them first
          </Link>
        )}
      </Callout>
      <BacktestPanel enforceKeyId={id} />
    </>
  );
}
