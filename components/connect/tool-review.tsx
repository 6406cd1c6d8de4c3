'use client';

import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { ProposalBadge } from '@/components/shared/proposal-badge';
import { RiskTierBadge, riskTierOptions } from '@/components/shared/risk-tier-badge';
import { needsOwner } from '@/components/tools/tool-draft';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { type Column, Table } from '@/components/ui/table';
import { formatCount } from '@/lib/client/format';
import type { Observations, ObservedTool } from '@/lib/contracts/connect';
import { type Adoption, awaitsSetUp, type Choices, tierOf } from './adoption';

interface ToolReviewProps {
  observed: Observations;
  adoption: Adoption;
  /** The keys' scopes will be replaced, so even a tool that works today can be left out. */
  narrow: boolean;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

/** The tools that agents called or offered, each with the tier that Sluice proposes. */
export function ToolReview({ observed, adoption, narrow, choices, onChange }: ToolReviewProps): ReactNode {
  function include(id: string, isIncluded: boolean): void {
    const leftOut = new Set(choices.leftOut);
    leftOut[isIncluded ? 'delete' : 'add'](id);
    onChange({ ...choices, leftOut });
  }

  function tick(tool: ObservedTool): ReactNode {
    const { tool_id, problem } = tool;
    if (problem) return null;
    if (!narrow && !awaitsSetUp(observed, tool))
      return <Check role="img" aria-label="Ready" className="size-4 text-success" />;
    return (
      <Checkbox
        aria-label={`Include ${tool_id}`}
        checked={!choices.leftOut.has(tool_id)}
        onCheckedChange={(checked) => include(tool_id, checked)}
      />
    );
  }

  function why(tool: ObservedTool): string | undefined {
    if (tool.problem || !tool.registered) return tool.problem ?? tool.proposed_because;
    return awaitsSetUp(observed, tool) ? 'Registered, but outside the scopes of its key' : 'Registered';
  }

  const columns: Column<ObservedTool>[] = [
    { header: 'Include', hideHeader: true, className: 'w-4 pr-0', cell: tick },
    {
      header: 'Tool',
      className: 'min-w-28',
      cell: ({ tool_id }) => <span className="font-mono text-xs wrap-anywhere">{tool_id}</span>,
    },
    {
      header: 'Calls',
      align: 'right',
      from: 'sm',
      className: 'whitespace-nowrap',
      cell: ({ calls }) => (calls > 0 ? formatCount(calls) : 'Offered'),
    },
    {
      header: 'Risk tier',
      className: 'w-36 min-w-32 sm:w-56',
      cell: (tool) =>
        tool.registered || tool.problem ? (
          <RiskTierBadge tier={tool.registered ? tool.risk_tier : undefined} />
        ) : (
          <Select
            aria-label={`Risk tier of ${tool.tool_id}`}
            value={tierOf(choices, tool)}
            options={riskTierOptions}
            onValueChange={(tier) => onChange({ ...choices, tiers: new Map(choices.tiers).set(tool.tool_id, tier) })}
          />
        ),
    },
    {
      header: 'Why',
      from: 'md',
      cell: (tool) => (
        <span className="text-fg-muted">
          <ProposalBadge catalog={tool.catalog} unsure={tool.unsure} /> {why(tool)}
        </span>
      ),
    },
  ];

  const isRisky = adoption.tools.some(({ risk_tier }) => needsOwner(risk_tier));
  return (
    <>
      <div className="rounded-lg border">
        <Table
          label="Tools called or offered"
          columns={columns}
          rows={observed.tools}
          rowKey={({ tool_id }) => tool_id}
        />
      </div>
      {adoption.tools.length > 0 && (
        <div className="max-w-sm">
          <Field
            label="Owning team"
            optional={!isRisky}
            hint={isRisky && 'A high-risk tool needs one. Its calls wait for approval.'}
          >
            <Input
              required={isRisky}
              maxLength={200}
              value={choices.owner}
              onChange={({ target }) => onChange({ ...choices, owner: target.value })}
            />
          </Field>
        </div>
      )}
    </>
  );
}
