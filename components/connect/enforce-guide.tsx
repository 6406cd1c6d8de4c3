'use client';

import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { ScopeList } from '@/components/keys/key-badges';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Step } from '@/components/shared/step';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { connectEndpoints, type KeyNeeds, type Observations } from '@/lib/contracts/connect';
import { type AgentKey, keyEndpoints } from '@/lib/contracts/keys';
import { sameJson } from '@/lib/contracts/patch';
import { awaitsRegistration, ObservedTools } from './observed-tools';

function Steps({
  agentKey,
  observed: { tools, scopes },
}: {
  agentKey: AgentKey;
  observed: KeyNeeds & Pick<Observations, 'tools'>;
}): ReactNode {
  const confirm = useConfirm();
  const params = { id: agentKey.id };
  const narrow = useApiMutation(keyEndpoints.update, { success: 'Scopes saved' });
  const enforce = useApiMutation(keyEndpoints.update, { success: `${agentKey.name} is now enforced` });
  const registered = !tools.some(awaitsRegistration);
  const scoped = sameJson(scopes.toSorted(), agentKey.scopes.toSorted());

  async function startEnforcing(): Promise<void> {
    const gaps =
      registered && scoped ? '' : ' Some of its tools are not registered or not in its scopes, and will be denied.';
    const description = `From its next call, Sluice holds and denies for real.${gaps}`;
    if (await confirm({ title: `Enforce ${agentKey.name}?`, description, confirmLabel: 'Enforce' }))
      enforce.mutate({ params, body: { mode: 'enforce' } });
  }

  return (
    <ol className="divide-y">
      <Step number={1} done={registered} title="Register the tools it used">
        {tools.length > 0 ? (
          <ObservedTools tools={tools} />
        ) : (
          <p className="text-fg-muted">It has called no tools yet.</p>
        )}
      </Step>
      <Step number={2} done={scoped} title="Give it the least scopes that cover them">
        <ScopeList scopes={scopes} />
        {!scoped && (
          <PermissionButton
            permission="keys:write"
            variant={registered ? 'primary' : 'secondary'}
            className="self-start"
            loading={narrow.isPending}
            onClick={() => narrow.mutate({ params, body: { scopes } })}
          >
            Use these scopes
          </PermissionButton>
        )}
      </Step>
      <Step number={3} done={false} title="See what would change, then enforce">
        <BacktestPanel
          key={String([registered, scoped])}
          enforceKeyId={agentKey.id}
          defaultWindow="7d"
          autoRun={registered && scoped}
        />
        <PermissionButton
          permission="keys:write"
          variant={registered && scoped ? 'primary' : 'secondary'}
          icon={ShieldCheck}
          className="self-start"
          loading={enforce.isPending}
          onClick={() => void startEnforcing()}
        >
          Start enforcing
        </PermissionButton>
      </Step>
    </ol>
  );
}

export function EnforceGuide({ agentKey }: { agentKey: AgentKey }): ReactNode {
  const observed = useApi(connectEndpoints.observed, { params: { id: agentKey.id } }, { refreshMs: 5000 });
  return (
    <Card
      flush
      title="From observing to enforcing"
      description="Let the agent do its usual work first. This covers its last 30 days."
    >
      <QueryState query={observed}>{(data) => <Steps agentKey={agentKey} observed={data} />}</QueryState>
    </Card>
  );
}
