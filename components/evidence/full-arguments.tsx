'use client';

import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { JsonView } from '@/components/shared/json-view';
import { PermissionButton } from '@/components/shared/permission-button';
import { useApiMutation } from '@/lib/client/hooks';
import { evidenceEndpoints } from '@/lib/contracts/evidence';

export function FullArguments({ eventId }: { eventId: string }): ReactNode {
  const reveal = useApiMutation(evidenceEndpoints.reveal, { readOnly: true });
  if (reveal.data) return <JsonView value={reveal.data.arguments} label="full arguments" />;
  return (
    <div className="flex flex-wrap items-center gap-2 text-xs text-fg-muted">
      <PermissionButton
        permission="payloads:read"
        size="sm"
        icon={Eye}
        loading={reveal.isPending}
        onClick={() => reveal.mutate({ params: { id: eventId } })}
      >
        Show them in full
      </PermissionButton>
      Reading them is logged.
    </div>
  );
}
