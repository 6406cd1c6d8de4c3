import { QueryClient } from '@tanstack/react-query';
import { RequestError } from './request-error';

const MAX_RETRIES = 2;

function mayPassLater(error: Error): boolean {
  return error instanceof RequestError && (error.status === 0 || error.status >= 500);
}

export function createQueryClient(): QueryClient {
  // The server is often on this machine, where being offline does not matter.
  const networkMode = 'always';
  return new QueryClient({
    defaultOptions: {
      queries: {
        networkMode,
        staleTime: 2000,
        retry: (failures, error) => failures < MAX_RETRIES && mayPassLater(error),
      },
      mutations: { networkMode },
    },
  });
}
