import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Endpoint, ResponseOf } from '@/lib/contracts/endpoint';
import type { ApiInput } from '@/lib/contracts/endpoint-input';
import { LIMITS } from '@/lib/contracts/limits';
import { useApiList } from './hooks';

/** Reads every page of a bounded list, for a screen that searches or sorts it. */
export function useWholeList<E extends Endpoint>(
  endpoint: E,
  input?: ApiInput<E>,
  enabled = true,
): UseInfiniteQueryResult<ResponseOf<E>> {
  const query = { ...(input?.query as object), limit: LIMITS.pageSize };
  const list = useApiList(endpoint, { ...input, query } as ApiInput<E>, { enabled });
  const { hasNextPage, isFetching, isError, fetchNextPage } = list;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return list;
}
