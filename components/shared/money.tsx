import type { ReactNode } from 'react';
import { formatUsd } from '@/lib/client/format';

export function Money({ usd }: { usd: number | null | undefined }): ReactNode {
  if (usd === null || usd === undefined) return <span className="text-fg-muted">—</span>;
  return <span className="whitespace-nowrap tabular-nums">{formatUsd(usd)}</span>;
}
