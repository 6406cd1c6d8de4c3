'use client';

import { FileCheck, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { EmptyState } from '@/components/shared/empty-state';
import { PageHeader } from '@/components/shared/page-header';
import { TimeRangePicker } from '@/components/shared/time-range-picker';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useCan } from '@/lib/client/account';
import { useDownload } from '@/lib/client/download';
import { useTimeRange } from '@/lib/client/time-range';
import { evidenceEndpoints, nameWithPeriod } from '@/lib/contracts/evidence';
import { describeRequirement } from '@/lib/contracts/roles';
import { EraseCard } from './erase-card';
import { ExportEventsMenu } from './export-menu';
import { VerifyCard } from './verify-card';

function ExportCard(): ReactNode {
  const time = useTimeRange('all');
  const download = useDownload(evidenceEndpoints.exportLog);
  const file = `${nameWithPeriod('sluice-log', time.bounds)}.jsonl`;
  return (
    <Card
      title="Export"
      description="One run's bundle is exported from its trace."
      actions={<TimeRangePicker state={time} />}
      footer={
        <>
          <ExportEventsMenu filters={time.bounds} label="Events" />
          <Button icon={FileCheck} loading={download.isPending} onClick={() => download.mutate({ query: time.bounds })}>
            Signed log
          </Button>
        </>
      }
    >
      <p className="mb-3 text-fg-muted">
        An auditor checks the signed log with no access to this server, given its public keys.
      </p>
      <CodeBlock
        wrap
        label="Check it offline"
        code={`curl -o jwks.json ${location.origin}/.well-known/jwks.json\nsluice audit verify ${file} --jwks jwks.json`}
      />
    </Card>
  );
}

export function EvidenceScreen(): ReactNode {
  const can = useCan();
  const feed = `curl -H "Authorization: Bearer $SLUICE_TOKEN" \\\n  "${location.origin}${evidenceEndpoints.feed.path}?limit=1000&cursor=0"`;
  return (
    <>
      <PageHeader title="Evidence" description="Prove what happened, hand it over, and erase what must go." />
      {can('audit:read') ? (
        <div className="grid max-w-3xl gap-4">
          <VerifyCard />
          <ExportCard />
          <Card
            title="Follow it from a SIEM"
            description="Every entry, once and in order. Keep next_cursor and ask again."
          >
            <CodeBlock wrap label="With an Admin's access token" code={feed} />
          </Card>
          <EraseCard />
        </div>
      ) : (
        <EmptyState
          icon={Lock}
          title="You do not have access"
          description={`This needs ${describeRequirement('audit:read')}.`}
        />
      )}
    </>
  );
}
