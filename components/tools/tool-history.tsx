'use client';

import type { ReactNode } from 'react';
import { DiffView } from '@/components/shared/diff-view';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { useApiList } from '@/lib/client/hooks';
import { toolEndpoints } from '@/lib/contracts/tools';

export function ToolHistory({ id }: { id: string }): ReactNode {
  const versions = useApiList(toolEndpoints.versions, { params: { id }, query: { limit: 20 } });
  return (
    <QueryState query={versions}>
      {({ items }) => (
        <div className="flex flex-col gap-4">
          {/* The oldest one loaded waits for the version before it. */}
          {items
            .slice(0, versions.hasNextPage ? -1 : undefined)
            .map(({ version, author, created_at, definition }, index) => (
              <div key={version} className="flex flex-col gap-1.5">
                <p className="text-xs text-fg-muted">
                  <span className="mr-2 text-sm font-medium text-fg">Version {version}</span>
                  {author}, <Time value={created_at} />
                </p>
                <DiffView
                  label={`Changes in version ${version}`}
                  before={items[index + 1]?.definition}
                  after={definition}
                />
              </div>
            ))}
          <LoadMore query={versions} />
        </div>
      )}
    </QueryState>
  );
}
