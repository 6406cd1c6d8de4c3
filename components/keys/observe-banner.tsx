'use client';

import { Eye } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { useCan } from '@/lib/client/account';
import { plural } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { workspaceEndpoints } from '@/lib/contracts/workspaces';

/** An observing key is unprotected, which is easy to forget once it works. */
export function ObserveBanner(): ReactNode {
  const can = useCan();
  const count = useApi(workspaceEndpoints.get, {}, { refreshMs: 60_000 }).data?.observing_keys;
  if (!count) return null;
  const review = can('keys:read') && (
    <Link href="/keys?view=observing" className="font-medium underline">
      Review
    </Link>
  );
  return (
    <Callout tone="warning" icon={Eye} action={review} className="py-1.5">
      <span className="font-medium">{plural(count, 'key is', 'keys are')} in observe mode.</span> Sluice records{' '}
      {count === 1 ? 'its' : 'their'} tool calls and blocks none.
    </Callout>
  );
}
