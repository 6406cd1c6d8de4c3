'use client';

import { type ReactNode, useState } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Callout } from '@/components/ui/callout';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Sheet } from '@/components/ui/sheet';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { type AgentKey, keyEndpoints } from '@/lib/contracts/keys';
import { KeyDetails } from './key-details';
import { EditKeySheet, RotateKeyDialog } from './key-forms';

function ObserveNotice({ id }: { id: string }): ReactNode {
  const enforce = useApiMutation(keyEndpoints.update, { success: 'This key is now enforced' });
  const action = (
    <PermissionButton
      permission="keys:write"
      size="sm"
      loading={enforce.isPending}
      onClick={() => enforce.mutate({ params: { id }, body: { mode: 'enforce' } })}
    >
      Start enforcing
    </PermissionButton>
  );
  return (
    <>
      <Callout tone="warning" title="Observe mode" action={action}>
        This key’s tool calls are recorded, and none is blocked.
      </Callout>
      <BacktestPanel enforceKeyId={id} />
    </>
  );
}

function useRevokeKey(): (key: AgentKey) => Promise<void> {
  const confirm = useConfirm();
  const revoke = useApiMutation(keyEndpoints.revoke, { success: 'Key revoked' });
  return async ({ id, name }) => {
    const description = 'Every agent that uses it is refused from its next call. This cannot be undone.';
    if (await confirm({ title: `Revoke ${name}?`, description, confirmLabel: 'Revoke key', destructive: true }))
      revoke.mutate({ params: { id } });
  };
}

interface KeySheetProps {
  id: string;
  onClose: () => void;
  onIssued: (issued: { name: string; key: string }) => void;
}

export function KeySheet({ id, onClose, onIssued }: KeySheetProps): ReactNode {
  const query = useApi(keyEndpoints.get, { params: { id } });
  const [step, setStep] = useState<'view' | 'edit' | 'rotate'>('view');
  const revoke = useRevokeKey();
  const key = query.data;
  const back = (): void => setStep('view');
  if (key && step === 'edit') return <EditKeySheet agentKey={key} onClose={back} />;
  if (key && step === 'rotate') return <RotateKeyDialog agentKey={key} onClose={back} onIssued={onIssued} />;
  const actions = key && key.status !== 'revoked' && (
    <>
      <PermissionButton permission="keys:write" className="mr-auto text-danger" onClick={() => void revoke(key)}>
        Revoke
      </PermissionButton>
      <PermissionButton permission="keys:write" onClick={() => setStep('rotate')}>
        Rotate
      </PermissionButton>
      <PermissionButton permission="keys:write" variant="primary" onClick={() => setStep('edit')}>
        Edit
      </PermissionButton>
    </>
  );
  return (
    <Sheet open title={key?.name ?? 'Agent key'} onOpenChange={onClose} footer={actions}>
      <QueryState query={query}>
        {(loaded) => (
          <>
            {loaded.status === 'active' && loaded.mode === 'observe' && <ObserveNotice id={id} />}
            <KeyDetails agentKey={loaded} />
          </>
        )}
      </QueryState>
    </Sheet>
  );
}
