'use client';

import type { ReactNode } from 'react';
import { BacktestPanel } from '@/components/backtest/backtest-panel';
import { PermissionButton } from '@/components/shared/permission-button';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { useCan } from '@/lib/client/account';
import { useApiMutation } from '@/lib/client/hooks';
import { patchBetween } from '@/lib/contracts/patch';
import { policyEndpoints, type PolicySpec, type PolicyView } from '@/lib/contracts/policies';
import { PolicyFields } from './policy-fields';

interface PolicySettingsProps {
  policy: PolicyView;
  /** Kept by the page, so that they outlive a look at another tab. */
  edits: Partial<PolicySpec>;
  setEdits: (edits: Partial<PolicySpec>) => void;
}

export function PolicySettings({ policy, edits, setEdits }: PolicySettingsProps): ReactNode {
  const mayWrite = useCan()('policies:write');
  const save = useApiMutation(policyEndpoints.update, { success: 'Policy saved', inlineField: 'name' });
  const value = { ...policy, ...edits };
  const { default_verdict, shadow_mode, inherit_default } = value;
  const confirm = useConfirm();

  async function submit(): Promise<void> {
    const stopsEnforcing = edits.shadow_mode && (policy.is_default || policy.key_count > 0);
    const question = {
      title: `Stop enforcing "${policy.name}"?`,
      description: 'In shadow mode its rules only record. The calls that they deny or hold today will run.',
      confirmLabel: 'Stop enforcing',
      destructive: true,
    };
    if (stopsEnforcing && !(await confirm(question))) return;
    save.mutate({ params: { id: policy.id }, body: edits }, { onSuccess: () => setEdits({}) });
  }

  return (
    <div className="flex flex-col gap-4">
      <Card
        footer={
          <PermissionButton
            permission="policies:write"
            variant="primary"
            disabled={Object.keys(edits).length === 0}
            loading={save.isPending}
            onClick={() => void submit()}
          >
            Save changes
          </PermissionButton>
        }
      >
        <fieldset disabled={!mayWrite}>
          <PolicyFields value={value} onChange={(next) => setEdits(patchBetween(policy, next))} error={save.error} />
        </fieldset>
      </Card>
      <BacktestPanel policyId={policy.id} policy={{ default_verdict, shadow_mode, inherit_default }} />
    </div>
  );
}
