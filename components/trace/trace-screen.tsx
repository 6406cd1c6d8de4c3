'use client';

import { ScrollText } from 'lucide-react';
import Link from 'next/link';
import { useParams } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { FreezeMenu } from '@/components/emergency/freeze-menu';
import { FreezeNotice } from '@/components/emergency/freeze-notice';
import { ExportRunButton } from '@/components/evidence/export-menu';
import { runDuration } from '@/components/runs/run-table';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { type Stat, StatRow } from '@/components/shared/stat-row';
import { Time } from '@/components/shared/time';
import { ButtonLink } from '@/components/ui/button';
import { formatCount, formatUsd } from '@/lib/client/format';
import { useApi, useApiList } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { emergencyEndpoints } from '@/lib/contracts/emergency';
import { type Run, runEndpoints } from '@/lib/contracts/runs';
import { TraceView } from './trace-view';

const REFRESH_MS = 5000;

function statsOf(run: Run): Stat[] {
  const { run_id } = run;
  return [
    { label: 'Tool calls', value: formatCount(run.calls) },
    { label: 'Model calls', value: formatCount(run.model_calls) },
    { label: 'Denied', value: formatCount(run.denied), href: links.events({ run_id, verdict: 'deny' }) },
    { label: 'Held', value: formatCount(run.held), href: links.events({ run_id, verdict: 'pending_approval' }) },
    { label: 'Cost', value: formatUsd(run.cost_usd) },
    { label: 'Duration', value: runDuration(run) },
  ];
}

function Caller({ run }: { run: Run }): ReactNode {
  const ids = {
    Key: 'key_id',
    Agent: 'agent_id',
    User: 'user_id',
    Tenant: 'tenant_id',
    Conversation: 'conversation_id',
  } as const;
  return (
    <p className="flex flex-wrap gap-x-4">
      <Time value={run.started_at} format="datetime" />
      {Object.entries(ids).map(([label, name]) => {
        const value = run[name];
        return (
          value && (
            <span key={name} className="wrap-anywhere">
              {label}{' '}
              <Link
                href={name === 'user_id' ? links.person(value) : links.events({ [name]: value })}
                prefetch={false}
                className="font-medium text-fg hover:underline"
              >
                {(name === 'key_id' && run.key_name) || value}
              </Link>
            </span>
          )
        );
      })}
    </p>
  );
}

export function TraceScreen(): ReactNode {
  const runId = decodeURIComponent(useParams<{ runId: string }>().runId);
  const [openId, setOpenId] = useQueryState('event');
  const [anchor, setAnchor] = useState({ around: openId, openId });
  const input = { params: { run_id: runId }, query: { around: anchor.around ?? undefined } };
  const query = useApiList(runEndpoints.get, input, { keepPrevious: true, refreshMs: REFRESH_MS });
  const run = query.data;
  const frozen = run ? { query: { run_id: runId, key_id: run.key_id } } : null;
  const freezes = useApi(emergencyEndpoints.freezes, frozen, { refreshMs: REFRESH_MS }).data?.items ?? [];
  // Opening an event that lies outside the loaded part of a long run brings its part in.
  if (openId !== anchor.openId) {
    const loaded = !openId || run?.items.some(({ id }) => id === openId);
    setAnchor({ openId, around: loaded ? anchor.around : openId });
  }
  return (
    <>
      <PageHeader
        back={{ href: '/firewall/runs', label: 'Runs' }}
        title={<span className="font-mono text-lg">{runId}</span>}
        description={run && <Caller run={run} />}
        actions={
          run && (
            <>
              <ButtonLink icon={ScrollText} href={links.events({ run_id: runId })}>
                Events
              </ButtonLink>
              <ExportRunButton runId={runId} />
              <FreezeMenu
                choices={[
                  { target: 'run' as const, id: runId, label: 'This run' },
                  { target: 'key' as const, id: run.key_id, label: `Its key, ${run.key_name ?? run.key_id}` },
                ].filter((choice) => !freezes.some(({ target }) => target === choice.target))}
              />
            </>
          )
        }
      />
      {freezes.map((freeze) => (
        <FreezeNotice key={freeze.id} freeze={freeze} />
      ))}
      <QueryState query={query}>
        {(trace) => (
          <>
            <StatRow stats={statsOf(trace)} />
            <TraceView
              trace={trace}
              paging={query}
              openId={openId}
              onOpen={(id) => void setOpenId(id)}
              onJump={(around) => setAnchor({ openId, around })}
            />
          </>
        )}
      </QueryState>
    </>
  );
}
