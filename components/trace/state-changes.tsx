'use client';

import { Undo2 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { DetailList } from '@/components/shared/detail-list';
import { LoadMore } from '@/components/shared/load-more';
import { QueryState } from '@/components/shared/query-state';
import { RiskTierBadge } from '@/components/shared/risk-tier-badge';
import { Time } from '@/components/shared/time';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { useApiList } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { runEndpoints, type StateChange } from '@/lib/contracts/runs';

function Change({ change, onOpen }: { change: StateChange; onOpen: (id: string) => void }): ReactNode {
  const { id, tool_name = '', call_number, result, rollback_owner, rollback_instructions } = change;
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <button type="button" className="link font-mono text-xs font-medium wrap-anywhere" onClick={() => onOpen(id)}>
          {tool_name}
        </button>
        <RiskTierBadge tier={change.risk_tier} />
        {result?.outcome === 'error' && <Badge tone="danger">Failed</Badge>}
        <span className="ml-auto text-xs text-fg-muted">
          Call {call_number}, <Time value={change.at} format="datetime" />
        </span>
      </div>
      <DetailList
        details={[
          {
            label: 'Arguments',
            value: change.arguments_preview && <code className="font-mono text-xs">{change.arguments_preview}</code>,
          },
          {
            label: 'Rollback owner',
            value: rollback_owner ?? (
              <Link href={links.tool(tool_name)} className="link">
                Name one in the registry
              </Link>
            ),
          },
          {
            label: 'How to undo',
            value: rollback_instructions && <span className="whitespace-pre-wrap">{rollback_instructions}</span>,
          },
          {
            label: 'Reference',
            value: result?.rollback_ref && <code className="font-mono text-xs">{result.rollback_ref}</code>,
          },
        ]}
      />
    </li>
  );
}

export function StateChanges({ runId, onOpen }: { runId: string; onOpen: (id: string) => void }): ReactNode {
  const changes = useApiList(runEndpoints.changes, { params: { run_id: runId } });
  return (
    <Card
      flush
      title="Calls that may have changed state"
      description="Latest first, which is the order in which to undo them."
    >
      <QueryState
        query={changes}
        empty={{ icon: Undo2, title: 'Nothing to undo', description: 'This run was only allowed read-only tools.' }}
      >
        {({ items }) => (
          <>
            <ol className="divide-y">
              {items.map((change) => (
                <Change key={change.id} change={change} onOpen={onOpen} />
              ))}
            </ol>
            <LoadMore query={changes} />
          </>
        )}
      </QueryState>
    </Card>
  );
}
