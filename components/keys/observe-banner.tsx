'use client';

import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { Banner } from '@/components/shared/banner';
import { useCan } from '@/lib/client/account';
import { plural } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { workspaceEndpoints } from '@/lib/contracts/workspaces';

/** An observing key is unprotected, which is easy to forget once it works. */
export function ObserveBanner(): ReactNode {
  const can = useCan();
  const count = useApi(workspaceEndpoints.get, {}, { refreshMs: 60_000 }).data?.observing_keys;
  if (!count) return null;
  return (
    <Banner
      tone="warning"
      icon={Eye}
      headline={`${plural(count, 'key is', 'keys are')} in observe mode.`}
      reviewAt={can('keys:read') && '/keys?view=observing'}
    >
      Sluice records {count === 1 ? 'its' : 'their'} tool calls and blocks none.
    </Banner>
  );
}
