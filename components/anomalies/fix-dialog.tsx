'use client';

import { type ReactNode, useState } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { QueryState } from '@/components/shared/query-state';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { type Anomaly, anomalyEndpoints } from '@/lib/contracts/anomalies';
import { fixesFor } from '@/lib/engine/anomalies/severity';
import type { RuleSpec } from '@/lib/engine/model/rule-types';

function optionsFor({ kind, suggested_fix }: Anomaly): { value: Anomaly['suggested_fix']; label: string }[] {
  const labels = {
    rate_limit: kind === 'burn_spike' ? 'Cap the cost' : 'Rate limit',
    review: 'Ask a person',
    block_tool: 'Block the tool',
    allow_list: 'Deny other hosts',
  };
  return fixesFor(kind).map((value) => ({
    value,
    label: labels[value] + (value === suggested_fix ? ' (suggested)' : ''),
  }));
}

function AllowedHosts({ rule }: { rule: Partial<RuleSpec> }): ReactNode {
  return (
    rule.egress?.allow && (
      <ul aria-label="Allowed hosts" className="flex flex-wrap gap-x-4 gap-y-1 font-mono text-xs wrap-anywhere">
        {rule.egress.allow.map((host) => (
          <li key={host}>{host}</li>
        ))}
      </ul>
    )
  );
}

export function FixDialog({ finding, onClose }: { finding: Anomaly; onClose: () => void }): ReactNode {
  const params = { id: finding.id };
  const [fix, setFix] = useState(finding.suggested_fix);
  const [typed, setTyped] = useState<string>();
  const badLimit = fix === 'rate_limit' && typed !== undefined && !(Number(typed) > 0);
  const choice = { fix, limit: typed === undefined || !(Number(typed) > 0) ? undefined : Number(typed) };
  const preview = useApi(anomalyEndpoints.previewFix, { params, query: choice }, { keepPrevious: true });
  const apply = useApiMutation(anomalyEndpoints.applyFix, {
    success: 'Rule saved',
    onSuccess: onClose,
    inlineError: true,
  });
  const ready = preview.isSuccess && !preview.isPlaceholderData && !badLimit;

  return (
    <Dialog
      open
      size="lg"
      onOpenChange={onClose}
      title="Turn this finding into a rule"
      description="The rule applies from the next call. It can be edited or deleted like any other."
      onSubmit={() => apply.mutate({ params, body: choice })}
      footer={
        <>
          {preview.data && (
            <ButtonLink variant="ghost" className="mr-auto" href={links.draftRule(preview.data.rule)}>
              Open in the rule editor
            </ButtonLink>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!ready} loading={apply.isPending}>
            Save rule
          </Button>
        </>
      }
    >
      <SegmentedControl label="Fix" value={fix} options={optionsFor(finding)} onValueChange={setFix} />
      {apply.error && <Callout tone="danger">{apply.error.message}</Callout>}
      <QueryState query={preview}>
        {({ title, description, limit, warnings, rule: { policy_id, ...rule } }) => (
          <>
            <Callout tone="accent" title={title}>
              {description}
            </Callout>
            <AllowedHosts rule={rule} />
            {warnings.map((warning) => (
              <Callout key={warning} tone="warning">
                {warning}
              </Callout>
            ))}
            {limit !== null && (
              <Field
                label={finding.kind === 'burn_spike' ? 'Most dollars' : 'Most calls'}
                hint={
                  finding.kind === 'retry_loop'
                    ? 'Counts every call of the tool, whatever its arguments.'
                    : 'The proposal leaves room for the busiest usual hour of the week.'
                }
                error={badLimit ? 'Enter a number above 0.' : undefined}
              >
                <Input
                  type="number"
                  step="any"
                  className="w-32"
                  value={typed ?? limit}
                  onChange={(event) => setTyped(event.target.value)}
                />
              </Field>
            )}
            <BacktestPanel autoRun policyId={policy_id as string | undefined} rules={[rule]} />
          </>
        )}
      </QueryState>
    </Dialog>
  );
}
