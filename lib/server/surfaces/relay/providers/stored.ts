import { notFound } from '@/lib/contracts/errors';
import type { PriceOverride, ProviderProtocol } from '@/lib/contracts/providers';
import type { Tx } from '@/lib/server/platform/db/client';
import type { Provider } from '@/lib/server/platform/db/generated/client';

export interface StoredProvider extends Omit<Provider, 'protocol' | 'prices'> {
  protocol: ProviderProtocol;
  prices: PriceOverride[];
}

export const toStored = (row: Provider): StoredProvider => row as unknown as StoredProvider;

export async function findProvider(db: Tx, workspaceId: string, id: string): Promise<StoredProvider> {
  const row = await db.provider.findUnique({ where: { workspace_id_id: { workspace_id: workspaceId, id } } });
  if (!row) throw notFound('provider');
  return toStored(row);
}
