'use client';

import { CalendarCheck, Check, ListTree, RotateCcw, ShieldPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useCan } from '@/lib/client/account';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { type Anomaly, anomalyEndpoints } from '@/lib/contracts/anomalies';
import { MANY } from '@/lib/engine/anomalies/call';
import { FixDialog } from './fix-dialog';
import { FINDING_REFRESH_MS, isSpike } from './looks';
import { SnoozeMenu, SnoozeNotice } from './snooze-menu';

function TraceLinks({ finding }: { finding: Anomaly }): ReactNode {
  const { id, run_id } = finding;
  const mayRead = useCan()('events:read');
  const calls = useApi(anomalyEndpoints.calls, mayRead ? { params: { id } } : null, { refreshMs: FINDING_REFRESH_MS });
  const { filters, first_in_run } = calls.data ?? {};
  // Until the calls have been found, a link would lead to those of other keys too.
  const link = (href: string): { href: string } | { disabled: true } => (filters ? { href } : { disabled: true });
  return (
    <>
      {run_id && (
        <PermissionButton
          permission="events:read"
          icon={ListTree}
          {...link(links.run(run_id, first_in_run ?? undefined))}
        >
          Open trace
        </PermissionButton>
      )}
      <PermissionButton permission="events:read" {...link(links.events(filters))}>
        See the calls
      </PermissionButton>
    </>
  );
}

export function FindingActions({ finding }: { finding: Anomaly }): ReactNode {
  const { status } = finding;
  const params = { id: finding.id };
  const [fixing, setFixing] = useState(false);
  const confirm = useConfirm();
  const acknowledge = useApiMutation(anomalyEndpoints.acknowledge);
  const reopen = useApiMutation(anomalyEndpoints.reopen);
  const expect = useApiMutation(anomalyEndpoints.expect, { success: 'The baseline now expects this' });
  const snooze = useApiMutation(anomalyEndpoints.snooze);
  const onSnooze = (until: string | null): void => snooze.mutate({ params, body: { until } });
  const unsettled = status === 'open' || status === 'acknowledged';

  async function markExpected(): Promise<void> {
    const sure = await confirm({
      title: 'Mark this spike as expected?',
      description:
        'As much again, from this key and tool at this time of the week, will count as normal. Mark a daily job on two days, and it is expected every day. If half as much again comes, the finding opens again.',
      confirmLabel: 'Mark as expected',
    });
    if (sure) expect.mutate({ params });
  }

  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {finding.tool_name !== MANY && (
          <PermissionButton
            permission="anomalies:write"
            variant={finding.rule_id ? 'secondary' : 'primary'}
            icon={ShieldPlus}
            onClick={() => setFixing(true)}
          >
            Preview fix
          </PermissionButton>
        )}
        {!finding.imported && <TraceLinks finding={finding} />}
        {status === 'open' && (
          <Button icon={Check} loading={acknowledge.isPending} onClick={() => acknowledge.mutate({ params })}>
            Acknowledge
          </Button>
        )}
        {(status === 'acknowledged' || status === 'expected') && (
          <PermissionButton
            permission={status === 'expected' ? 'anomalies:write' : 'anomalies:triage'}
            icon={RotateCcw}
            loading={reopen.isPending}
            onClick={() => reopen.mutate({ params })}
          >
            Reopen
          </PermissionButton>
        )}
        {unsettled && <SnoozeMenu label="Snooze" onSnooze={onSnooze} />}
        {unsettled && isSpike(finding) && (
          <PermissionButton permission="anomalies:write" icon={CalendarCheck} onClick={() => void markExpected()}>
            Mark as expected
          </PermissionButton>
        )}
      </div>
      <SnoozeNotice what="this finding" snooze={finding} onSnooze={onSnooze} />
      {fixing && <FixDialog finding={finding} onClose={() => setFixing(false)} />}
    </>
  );
}
