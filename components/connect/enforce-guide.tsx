'use client';

import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Step } from '@/components/shared/step';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { plural } from '@/lib/client/format';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { connectEndpoints, type Observations } from '@/lib/contracts/connect';
import { type AgentKey, keyEndpoints } from '@/lib/contracts/keys';
import { awaitsSetUp } from './adoption';
import { RegisterTools } from './register-tools';

/** Says what enforcing would break, if anything. */
export function describeGaps(observed: Observations): string | undefined {
  const gaps = observed.tools.filter((tool) => awaitsSetUp(observed, tool)).length;
  return gaps > 0
    ? `It calls or offers ${plural(gaps, 'tool')} that it has no scope for, or that nobody has registered.`
    : undefined;
}

function Enforce({
  number,
  agentKey,
  observed,
}: {
  number: number;
  agentKey: AgentKey;
  observed: Observations;
}): ReactNode {
  const confirm = useConfirm();
  const enforce = useApiMutation(keyEndpoints.update, { success: `${agentKey.name} is now enforced` });
  const gaps = describeGaps(observed);

  async function startEnforcing(): Promise<void> {
    const description = `From its next call, Sluice holds and denies for real. ${gaps ?? ''}`;
    if (await confirm({ title: `Enforce ${agentKey.name}?`, description, confirmLabel: 'Enforce' }))
      enforce.mutate({ params: { id: agentKey.id }, body: { mode: 'enforce' } });
  }

  return (
    <Step number={number} done={false} title="See what would change, then enforce">
      <p className="text-fg-muted">Let the agent do its usual work first. The list above covers its last 30 days.</p>
      <BacktestPanel
        key={`${gaps} ${agentKey.scopes.join()}`}
        enforceKeyId={agentKey.id}
        defaultWindow="7d"
        autoRun={!gaps}
      />
      <PermissionButton
        permission="keys:write"
        variant={gaps ? 'secondary' : 'primary'}
        icon={ShieldCheck}
        className="self-start"
        loading={enforce.isPending}
        onClick={() => void startEnforcing()}
      >
        Start enforcing
      </PermissionButton>
    </Step>
  );
}

/** The steps after an agent's first call: its tools are registered, and an observing key is enforced. */
export function EnforceGuide({ agentKey, firstNumber }: { agentKey: AgentKey; firstNumber: number }): ReactNode {
  const query = useApi(connectEndpoints.observedMany, { query: { key_ids: agentKey.id } }, { refreshMs: 3000 });
  if (!query.data) {
    return (
      <Step number={firstNumber} done={false} title="Register its tools">
        <QueryState query={query}>{() => null}</QueryState>
      </Step>
    );
  }
  return (
    <>
      <RegisterTools number={firstNumber} agentKey={agentKey} observed={query.data} />
      {agentKey.mode === 'observe' && <Enforce number={firstNumber + 1} agentKey={agentKey} observed={query.data} />}
    </>
  );
}
