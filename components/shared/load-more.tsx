import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';

interface LoadMoreProps {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
  /** Other ways to move through the list. */
  children?: ReactNode;
}

export function LoadMore({ query, children }: LoadMoreProps): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex justify-center border-t p-2">
      <Button variant="ghost" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        Load more
      </Button>
      {children}
    </div>
  );
}
