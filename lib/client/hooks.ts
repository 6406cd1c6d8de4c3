import {
  keepPreviousData,
  skipToken,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useRef } from 'react';
import { toast } from 'sonner';
import type { Page } from '@/lib/contracts/common';
import type { Endpoint, ResponseOf } from '@/lib/contracts/endpoint';
import type { ApiInput } from '@/lib/contracts/endpoint-input';
import { callApi } from './api';
import { fieldError } from './request-error';

interface ReadOptions {
  enabled?: boolean;
  /** Polls while the tab is visible. */
  refreshMs?: number | false;
  /** Keeps the last answer on screen while a changed filter loads. */
  keepPrevious?: boolean;
}

function readOptions({ enabled, refreshMs, keepPrevious }: ReadOptions): {
  enabled?: boolean;
  refetchInterval?: number | false;
  placeholderData?: typeof keepPreviousData;
} {
  return { enabled, refetchInterval: refreshMs, placeholderData: keepPrevious ? keepPreviousData : undefined };
}

/** An input of `null` waits, as for a detail panel with nothing selected. */
export function useApi<E extends Endpoint>(
  endpoint: E,
  input?: ApiInput<E> | null,
  options: ReadOptions = {},
): UseQueryResult<ResponseOf<E>> {
  return useQuery<ResponseOf<E>>({
    queryKey: [endpoint.path, input],
    queryFn: input === null ? skipToken : ({ signal }) => callApi(endpoint, input, signal),
    ...readOptions(options),
  });
}

/** A paged list. Its data is the first page's answer, with the `items` of every page loaded so far. */
export function useApiList<E extends Endpoint>(
  endpoint: E,
  input?: ApiInput<E>,
  options: ReadOptions = {},
): UseInfiniteQueryResult<ResponseOf<E>> {
  return useInfiniteQuery({
    queryKey: [endpoint.path, input, 'pages'],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor, signal }) =>
      callApi(endpoint, { ...input, query: { ...(input?.query as object), cursor } } as ApiInput<E>, signal) as Promise<
        Page<unknown>
      >,
    getNextPageParam: (page) => page.next_cursor,
    select: joinPages,
    ...readOptions(options),
  }) as UseInfiniteQueryResult<ResponseOf<E>>;
}

function joinPages({ pages }: { pages: Page<unknown>[] }): unknown {
  return { ...pages[0], items: pages.flatMap(({ items }) => items) };
}

interface WriteOptions<E extends Endpoint> {
  /** The text of a toast. */
  success?: string;
  onSuccess?: (answer: ResponseOf<E>, input: ApiInput<E>) => void;
  /** The caller shows `error` itself, so no toast is raised. */
  inlineError?: boolean;
  /** The caller shows this field's errors, so only others raise a toast. */
  inlineField?: string;
  /** It stores nothing, as a dry run, so nothing on screen is read again. */
  readOnly?: boolean;
}

/**
 * Stays pending until everything on screen has been read again, so no view shows the state before the write.
 * The same write is not sent again meanwhile: a second press can come before its button is drawn as busy.
 */
export function useApiMutation<E extends Endpoint>(
  endpoint: E,
  { success, onSuccess, inlineError, inlineField, readOnly }: WriteOptions<E> = {},
): UseMutationResult<ResponseOf<E>, Error, ApiInput<E>> {
  const queryClient = useQueryClient();
  const underWay = useRef<string>(undefined);
  const mutation = useMutation({
    mutationFn: (input: ApiInput<E>) => callApi(endpoint, input),
    async onSuccess(answer, input) {
      if (success) toast.success(success);
      onSuccess?.(answer, input);
      if (!readOnly) await queryClient.invalidateQueries();
    },
    onError(error) {
      if (!inlineError && !(inlineField && fieldError(error, inlineField))) toast.error(error.message);
      // A lost race means that the screen is out of date.
      if (!readOnly) void queryClient.invalidateQueries();
    },
    onSettled: () => (underWay.current = undefined),
  });
  const mutate: typeof mutation.mutate = (...sent) => {
    const write = JSON.stringify(sent[0]);
    if (write === underWay.current) return;
    underWay.current = write;
    mutation.mutate(...sent);
  };
  return { ...mutation, mutate };
}
