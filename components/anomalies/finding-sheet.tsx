'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { DetailList } from '@/components/shared/detail-list';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Callout } from '@/components/ui/callout';
import { Sheet } from '@/components/ui/sheet';
import { formatCount, humanize } from '@/lib/client/format';
import { useApi } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { type Anomaly, anomalyEndpoints } from '@/lib/contracts/anomalies';
import { FindingActions } from './finding-actions';
import { FindingActivity } from './finding-activity';
import { FindingCharts } from './finding-charts';
import { FINDING_REFRESH_MS, isSpike, SeverityBadge, StateBadges, titleOf } from './looks';

function mono(text: string | null): ReactNode {
  return text && <span className="font-mono text-xs">{text}</span>;
}

function FindingDetails({ finding }: { finding: Anomaly }): ReactNode {
  return (
    <>
      <FindingActions finding={finding} />
      {finding.status === 'withdrawn' && (
        <Callout title="No longer a finding">
          Imported history, an expected mark or a settled cost showed this to be normal, or its import was undone.
        </Callout>
      )}
      <DetailList
        details={[
          {
            label: 'Severity',
            value: (
              <span className="flex flex-wrap items-center gap-2">
                <SeverityBadge severity={finding.severity} />
                <StateBadges finding={finding} />
                {finding.risky && <span className="text-fg-muted">Involves egress or a high-risk tool</span>}
              </span>
            ),
          },
          { label: 'Key', value: finding.key },
          { label: 'Tool', value: finding.destination && mono(finding.tool_name) },
          { label: 'Calls', value: formatCount(finding.count) },
          { label: 'z-score', value: isSpike(finding) && finding.z_score.toFixed(1) },
          { label: 'First seen', value: <Time value={finding.first_seen} format="datetime" /> },
          { label: 'Last seen', value: <Time value={finding.last_seen} format="datetime" /> },
          { label: isSpike(finding) ? 'Latest run' : 'Run', value: mono(finding.run_id) },
          { label: 'Conversation', value: mono(finding.conversation_id) },
          {
            label: 'Fix',
            value: finding.rule_id && (
              <Link className="link" href={links.rule(finding.rule_id)}>
                Open the rule
              </Link>
            ),
          },
        ]}
      />
      <FindingCharts finding={finding} />
    </>
  );
}

export function FindingSheet({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const finding = useApi(anomalyEndpoints.get, { params: { id } }, { refreshMs: FINDING_REFRESH_MS });
  const { data } = finding;
  const [comment, setComment] = useState('');
  const guard = useUnsavedGuard(comment.trim() !== '');
  return (
    <Sheet
      open
      size="lg"
      onOpenChange={() => guard(onClose)}
      title={data ? `${humanize(data.kind)}: ${titleOf(data)}` : 'Finding'}
      description={data?.summary}
    >
      <QueryState query={finding}>
        {(loaded) => (
          <>
            <FindingDetails finding={loaded} />
            <FindingActivity id={id} text={comment} onTextChange={setComment} />
          </>
        )}
      </QueryState>
    </Sheet>
  );
}
