'use client';

import { type ReactNode, useState } from 'react';
import { FreezeDialog } from '@/components/emergency/freeze-dialog';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Sheet } from '@/components/ui/sheet';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { type AgentKey, keyEndpoints } from '@/lib/contracts/keys';
import { KeyDetails } from './key-details';
import { EditKeySheet, RotateKeyDialog } from './key-forms';
import { KeyFreeze } from './key-freeze';
import { ObserveNotice } from './observe-notice';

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
  const [step, setStep] = useState<'view' | 'edit' | 'rotate' | 'freeze'>('view');
  const revoke = useRevokeKey();
  const key = query.data;
  const back = (): void => setStep('view');
  if (key && step === 'edit') return <EditKeySheet agentKey={key} onClose={back} />;
  if (key && step === 'rotate') return <RotateKeyDialog agentKey={key} onClose={back} onIssued={onIssued} />;
  if (step === 'freeze') return <FreezeDialog target="key" id={id} onClose={back} />;
  const actions = key && key.status !== 'revoked' && (
    <>
      <PermissionButton permission="keys:write" className="mr-auto text-danger" onClick={() => void revoke(key)}>
        Revoke
      </PermissionButton>
      {!key.frozen && (
        <PermissionButton permission="freezes:write" onClick={() => setStep('freeze')}>
          Freeze
        </PermissionButton>
      )}
      {!key.replaced_by && (
        <PermissionButton permission="keys:write" onClick={() => setStep('rotate')}>
          Rotate
        </PermissionButton>
      )}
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
            {loaded.frozen && <KeyFreeze id={id} />}
            {loaded.status === 'active' && loaded.mode === 'observe' && !loaded.frozen && <ObserveNotice id={id} />}
            <KeyDetails agentKey={loaded} />
          </>
        )}
      </QueryState>
    </Sheet>
  );
}
