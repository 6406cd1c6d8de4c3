'use client';

import { CloudOff, Lock, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { SkeletonRows } from '@/components/ui/skeleton';
import { RequestError } from '@/lib/client/request-error';
import { EmptyState, type EmptyStateProps } from './empty-state';

interface QueryStateProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  /** Shown when the data is a list with nothing in it. */
  empty?: EmptyStateProps;
  /** Given while filters are active: an empty list then reads "no match" and offers to clear them. */
  onClearFilters?: (() => void) | false;
  skeleton?: ReactNode;
  children: (data: Data) => ReactNode;
}

function isEmptyList(data: unknown): boolean {
  const list = data && typeof data === 'object' && 'items' in data ? data.items : data;
  return Array.isArray(list) && list.length === 0;
}

function Failure({ error, retry }: { error: Error; retry: ReactNode }): ReactNode {
  const status = error instanceof RequestError ? error.status : undefined;
  if (status === 403) return <EmptyState icon={Lock} title="You do not have access" description={error.message} />;
  if (status === 404) return <EmptyState icon={SearchX} title="Not found" description={error.message} />;
  return <EmptyState icon={CloudOff} title="This could not be loaded" description={error.message} action={retry} />;
}

export function QueryState<Data>({
  query,
  empty,
  onClearFilters,
  skeleton,
  children,
}: QueryStateProps<Data>): ReactNode {
  const { data, error } = query;
  const retry = (
    <Button size="sm" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  if (data === undefined) {
    return error ? (
      <div role="alert">
        <Failure error={error} retry={retry} />
      </div>
    ) : (
      (skeleton ?? <SkeletonRows />)
    );
  }
  const noMatch: EmptyStateProps | undefined = onClearFilters
    ? {
        icon: SearchX,
        title: 'Nothing matches',
        description: 'Change or clear the filters to see more.',
        action: <Button onClick={() => onClearFilters()}>Clear filters</Button>,
      }
    : undefined;
  const placeholder = isEmptyList(data) ? (noMatch ?? empty) : undefined;
  return (
    <>
      {error && (
        <Callout tone="warning" title="This may be out of date" action={retry} className="m-2">
          {error.message}
        </Callout>
      )}
      {placeholder ? <EmptyState {...placeholder} /> : children(data)}
    </>
  );
}
