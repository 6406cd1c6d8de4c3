import { ArrowRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { StatRow } from '@/components/shared/stat-row';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import { formatCount, formatPercent, plural } from '@/lib/client/format';
import { links } from '@/lib/client/links';
import type { BacktestReport, Shift } from '@/lib/contracts/backtest';
import type { Verdict } from '@/lib/engine/model/verdict';

const ROWS_SHOWN = 8;

export function BacktestReportView({ report }: { report: BacktestReport }): ReactNode {
  const { calls, changed, unjudged, matched, approvals_per_day: approvals } = report;
  if (calls === 0) return <p className="text-fg-muted">No calls in this window. Try a longer one.</p>;
  return (
    <>
      <StatRow
        stats={[
          { label: 'Calls', value: formatCount(calls), hint: report.all_keys ? 'as if all keys used it' : undefined },
          ...(matched ? [{ label: 'Calls it matched', value: formatCount(matched.calls) }] : []),
          {
            label: 'Verdicts that change',
            value: formatCount(changed),
            hint: `${formatPercent(changed / calls)} of calls`,
          },
          {
            label: 'Approvals a day',
            value: formatCount(approvals.after),
            hint: `${formatCount(approvals.before)} before`,
          },
        ]}
      />
      {unjudged > 0 && (
        <Callout tone="warning" title={`${plural(unjudged, 'call')} could not be judged`}>
          A changed rule needs arguments that were redacted or are no longer kept. These calls keep their live verdicts
          here.
        </Callout>
      )}
      {changed === 0 && unjudged === 0 && <Callout tone="success">No verdict changes.</Callout>}
      {changed > 0 && <Changes report={report} />}
      {matched && matched.unchanged > 0 && (
        <Samples
          title={`${plural(matched.unchanged, 'match', 'matches')} with the same verdict either way`}
          samples={matched.sample_runs}
          report={report}
        />
      )}
    </>
  );
}

function Changes({ report }: { report: BacktestReport }): ReactNode {
  const { from, to } = report;
  return (
    <div className="@container flex flex-col gap-4">
      <ul aria-label="Changed verdicts" className="flex flex-wrap gap-x-6 gap-y-2">
        {report.changes.map((change) => (
          <li key={change.before + change.after} className="flex items-center gap-2">
            <Transition {...change} />
            <span className="tabular-nums">{plural(change.calls, 'call')}</span>
          </li>
        ))}
      </ul>
      <div className="grid items-start gap-4 @2xl:grid-cols-2">
        <ShiftTable
          by="Tool"
          rows={report.by_tool.map((row) => ({
            ...row,
            name: row.tool_name,
            href: links.events({ tool_name: row.tool_name, from, to }),
          }))}
        />
        <ShiftTable
          by="Key"
          rows={report.by_key.map((row) => ({ ...row, href: links.events({ key_id: row.key_id, from, to }) }))}
        />
      </div>
      <Samples title="Sample runs" samples={report.sample_runs} report={report} />
    </div>
  );
}

interface SamplesProps {
  title: string;
  samples: BacktestReport['sample_runs'];
  report: BacktestReport;
}

function Samples({ title, samples, report: { from, to } }: SamplesProps): ReactNode {
  return (
    <Card title={title} flush>
      <ul className="divide-y">
        {samples.map((sample) => (
          <li key={sample.decision_id} className="flex flex-col gap-1 px-4 py-2">
            <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
              <Link
                className="link min-w-0 truncate font-mono text-xs"
                href={
                  sample.run_id
                    ? links.run(sample.run_id, sample.decision_id)
                    : links.events({ event: sample.decision_id, from, to })
                }
              >
                {sample.run_id ?? sample.decision_id}
              </Link>
              <span className="mr-auto min-w-0 truncate font-mono text-xs">{sample.tool_name}</span>
              {sample.before === sample.after ? <VerdictBadge verdict={sample.after} /> : <Transition {...sample} />}
            </div>
            <p className="text-xs wrap-anywhere text-fg-muted">{sample.reason}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Transition({ before, after }: { before: Verdict; after: Verdict }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1">
      <VerdictBadge verdict={before} />
      <ArrowRight role="img" aria-label="becomes" className="size-3.5 text-fg-muted" />
      <VerdictBadge verdict={after} />
    </span>
  );
}

type ShiftRow = Shift & { name: string; href: string };

function ShiftTable({ by, rows }: { by: string; rows: ShiftRow[] }): ReactNode {
  const columns: Column<ShiftRow>[] = [
    {
      header: by,
      cell: ({ name, href }) => (
        <Link className="link wrap-anywhere" href={href}>
          {name}
        </Link>
      ),
    },
    { header: 'Calls', align: 'right', cell: ({ calls }) => formatCount(calls) },
    { header: 'Stricter', align: 'right', cell: ({ stricter }) => formatCount(stricter) },
    { header: 'Milder', align: 'right', cell: ({ milder }) => formatCount(milder) },
  ];
  const footer = rows.length > ROWS_SHOWN && (
    <span className="text-xs text-fg-muted">The {ROWS_SHOWN} with most changes</span>
  );
  return (
    <Card flush footer={footer}>
      <Table
        label={`Changes by ${by.toLowerCase()}`}
        columns={columns}
        rows={rows.slice(0, ROWS_SHOWN)}
        rowKey={({ href }) => href}
      />
    </Card>
  );
}
