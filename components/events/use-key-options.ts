import type { Option } from '@/components/ui/select';
import { useApi } from '@/lib/client/hooks';
import { keyEndpoints } from '@/lib/contracts/keys';
import { LIMITS } from '@/lib/contracts/limits';

export function useKeyOptions(): Option[] | undefined {
  const keys = useApi(keyEndpoints.list, { query: { limit: LIMITS.pageSize } });
  return keys.data?.items.map(({ id, name }) => ({ value: id, label: name }));
}
