import { keyLabel } from '@/components/keys/key-label';
import type { Option } from '@/components/ui/select';
import { useApi } from '@/lib/client/hooks';
import { keyEndpoints } from '@/lib/contracts/keys';
import { LIMITS } from '@/lib/contracts/limits';

export function useKeyOptions(): Option[] | undefined {
  const keys = useApi(keyEndpoints.list, { query: { limit: LIMITS.pageSize } });
  return keys.data?.items.map((key) => ({ value: key.id, label: key.replaced_by ? keyLabel(key) : key.name }));
}
