'use client';

import type { ReactNode } from 'react';
import { FreezeNotice } from '@/components/emergency/freeze-notice';
import { useApi } from '@/lib/client/hooks';
import { emergencyEndpoints } from '@/lib/contracts/emergency';

/** Who froze the key and why, with the way to thaw it. A frozen workspace has a banner of its own. */
export function KeyFreeze({ id }: { id: string }): ReactNode {
  const freeze = useApi(emergencyEndpoints.freezes, { query: { key_id: id } }).data?.items[0];
  return freeze && <FreezeNotice freeze={freeze} subject="This key" />;
}
