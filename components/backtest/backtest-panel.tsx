'use client';

import { History } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { PermissionButton } from '@/components/shared/permission-button';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { Progress } from '@/components/ui/progress';
import { SegmentedControl } from '@/components/ui/segmented-control';
import { useCan } from '@/lib/client/account';
import { formatCount } from '@/lib/client/format';
import type { BacktestInput, BacktestProgress } from '@/lib/contracts/backtest';
import { BacktestReportView } from './backtest-report';
import { useBacktest } from './use-backtest';

const WINDOWS = (['1h', '24h', '7d', '30d'] as const).map((value) => ({ value, label: value }));
/** A draft that is still being typed starts no backtest. */
const AUTO_RUN_DELAY_MS = 400;

interface BacktestPanelProps {
  policyId?: string;
  /** Drafts as they would be posted; one with an `id` replaces that saved rule. */
  rules?: unknown[];
  removeRuleIds?: string[];
  policy?: BacktestInput['policy'];
  /** Previews an observing key as enforcing. */
  enforceKeyId?: string;
  /** The shadow report: the policy and its rules as if enforced. */
  enforceShadow?: boolean;
  defaultWindow?: (typeof WINDOWS)[number]['value'];
  autoRun?: boolean;
  disabledReason?: string;
}

export function BacktestPanel(props: BacktestPanelProps): ReactNode {
  const { enforceShadow, enforceKeyId, disabledReason } = props;
  const [window, setWindow] = useState(props.defaultWindow ?? '24h');
  const { state, run, cancel } = useBacktest();
  const request = JSON.stringify({
    window,
    policy_id: props.policyId,
    rules: props.rules,
    remove_rule_ids: props.removeRuleIds,
    policy: props.policy,
    enforce_key_id: enforceKeyId,
    enforce_shadow: enforceShadow,
  });

  const runsItself = useCan()('policies:write') && props.autoRun && !disabledReason;
  useEffect(() => {
    const timer = runsItself ? setTimeout(() => run(request), AUTO_RUN_DELAY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [runsItself, request, run]);

  const action =
    state.phase === 'running' ? (
      <Button type="button" size="sm" onClick={cancel}>
        Cancel
      </Button>
    ) : (
      <PermissionButton
        type="button"
        size="sm"
        permission="policies:write"
        icon={History}
        disabled={Boolean(disabledReason)}
        onClick={() => run(request)}
      >
        Run backtest
      </PermissionButton>
    );

  return (
    <Card
      title={enforceShadow ? 'Shadow report' : 'Backtest'}
      description={
        enforceShadow || enforceKeyId
          ? 'What enforcing would have done to real traffic.'
          : 'What this would have done to real traffic.'
      }
      actions={
        <>
          <SegmentedControl label="How far back" value={window} options={WINDOWS} onValueChange={setWindow} />
          {action}
        </>
      }
    >
      <div aria-live="polite" className="flex flex-col gap-4">
        {state.phase === 'idle' && (
          <p className="text-fg-muted">
            {disabledReason ?? 'Logged calls are judged again, with sequences and budgets. Nothing is saved.'}
          </p>
        )}
        {state.phase === 'running' && <Running progress={state.progress} />}
        {state.phase === 'failed' && (
          <Callout tone="danger" title="The backtest failed">
            {state.message}
          </Callout>
        )}
        {state.phase === 'done' && state.request !== request && (
          <Callout tone="warning">This report is from before your last change. Run it again.</Callout>
        )}
        {state.phase === 'done' && <BacktestReportView report={state.report} />}
      </div>
    </Card>
  );
}

function Running({ progress }: { progress?: BacktestProgress }): ReactNode {
  return (
    <div aria-live="off" className="flex flex-col gap-2">
      <Progress label="Backtest" fraction={progress && progress.events_read / progress.events_total} />
      <p className="text-xs text-fg-muted tabular-nums">
        {progress
          ? `${formatCount(progress.events_read)} of ${formatCount(progress.events_total)} events`
          : 'Starting…'}
      </p>
    </div>
  );
}
