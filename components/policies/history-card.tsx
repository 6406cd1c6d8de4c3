'use client';

import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { useApi, useApiList, useApiMutation } from '@/lib/client/hooks';
import { policyEndpoints, type PolicyView } from '@/lib/contracts/policies';
import { ChangeList } from './change-list';

const FEW_CHANGES = 3;

function RestoreDialog({ id, version, onClose }: { id: string; version: number; onClose: () => void }): ReactNode {
  const params = { id, version: String(version) };
  const snapshot = useApi(policyEndpoints.version, { params });
  const restore = useApiMutation(policyEndpoints.restore, {
    success: `Version ${version} restored`,
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      size="lg"
      title={`Version ${version} compared with today`}
      description="Restoring makes these changes, as a new version."
      onOpenChange={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <PermissionButton
            permission="policies:write"
            variant="primary"
            disabled={!snapshot.data?.restore_changes.length}
            loading={restore.isPending}
            onClick={() => restore.mutate({ params })}
          >
            Restore version {version}
          </PermissionButton>
        </>
      }
    >
      <QueryState query={snapshot}>
        {({ restore_changes: changes }) =>
          changes.length > 0 ? (
            <ChangeList changes={changes} expanded={changes.length <= FEW_CHANGES} />
          ) : (
            <p className="text-fg-muted">The policy is the same today.</p>
          )
        }
      </QueryState>
    </Dialog>
  );
}

export function HistoryCard({ policy }: { policy: PolicyView }): ReactNode {
  const versions = useApiList(policyEndpoints.versions, { params: { id: policy.id }, query: { limit: 25 } });
  const [restoring, setRestoring] = useState<number>();
  return (
    <Card flush>
      <QueryState query={versions}>
        {({ items }) => (
          <>
            <ol className="divide-y">
              {items.map(({ version, author, created_at, changes }) => (
                <li key={version} aria-label={`Version ${version}`} className="px-4 py-3">
                  <div className="flex min-h-7 flex-wrap items-center gap-x-2">
                    <span className="font-medium max-sm:flex-1">Version {version}</span>
                    <span className="min-w-0 flex-1 text-xs wrap-anywhere max-sm:order-last max-sm:basis-full text-fg-muted">
                      {author}, <Time value={created_at} />
                    </span>
                    {version === policy.version ? (
                      <Badge tone="accent">Current</Badge>
                    ) : (
                      <Button size="sm" icon={Undo2} onClick={() => setRestoring(version)}>
                        Compare and restore
                      </Button>
                    )}
                  </div>
                  <ChangeList changes={changes} />
                </li>
              ))}
            </ol>
            <LoadMore query={versions} />
          </>
        )}
      </QueryState>
      {restoring !== undefined && (
        <RestoreDialog id={policy.id} version={restoring} onClose={() => setRestoring(undefined)} />
      )}
    </Card>
  );
}
