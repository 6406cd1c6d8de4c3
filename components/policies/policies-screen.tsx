'use client';

import { FileCode, Plus } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Time } from '@/components/shared/time';
import { VerdictBadge } from '@/components/shared/verdict-badge';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { type Column, Table } from '@/components/ui/table';
import { useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { useWholeList } from '@/lib/client/use-whole-list';
import { POLICY_DEFAULTS, policyEndpoints, type PolicySpec, type PolicyView } from '@/lib/contracts/policies';
import { PolicyFields } from './policy-fields';

const columns: Column<PolicyView>[] = [
  {
    header: 'Policy',
    className: 'w-full',
    cell: (policy) => (
      <div className="flex flex-wrap items-center gap-2">
        <Link href={links.policy(policy.id)} className="font-medium wrap-anywhere hover:underline">
          {policy.name}
        </Link>
        {policy.is_default && <Badge tone="accent">Default</Badge>}
        {policy.shadow_mode && <Badge tone="warning">Shadow mode</Badge>}
        {!policy.is_default && !policy.inherit_default && <Badge>Stands alone</Badge>}
      </div>
    ),
  },
  { header: 'With no match', from: 'sm', cell: ({ default_verdict }) => <VerdictBadge verdict={default_verdict} /> },
  { header: 'Rules', align: 'right', cell: ({ rule_count }) => rule_count },
  { header: 'Keys', align: 'right', cell: ({ key_count }) => key_count },
  { header: 'Version', from: 'md', align: 'right', cell: ({ version }) => version },
  { header: 'Changed', from: 'md', cell: ({ updated_at }) => <Time value={updated_at} /> },
];

function NewPolicyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const [policy, setPolicy] = useState<PolicySpec>({ name: '', ...POLICY_DEFAULTS });
  const create = useApiMutation(policyEndpoints.create, {
    inlineError: true,
    onSuccess: ({ id }) => router.push(links.policy(id)),
  });
  return (
    <Dialog
      open
      title="New policy"
      description="It applies to the keys that you give it."
      onOpenChange={onClose}
      onSubmit={() => create.mutate({ body: policy })}
      footer={<FormActions submitLabel="Create policy" mutation={create} onCancel={onClose} />}
    >
      <PolicyFields value={policy} onChange={setPolicy} error={create.error} />
    </Dialog>
  );
}

export function PoliciesScreen(): ReactNode {
  const router = useRouter();
  const policies = useWholeList(policyEndpoints.list);
  const [creating, setCreating] = useState(false);
  return (
    <>
      <PageHeader
        title="Policies"
        description="A policy is a set of rules. A key follows its own policy, the default one, or both."
        actions={
          <>
            <ButtonLink href="/firewall/policies/code" icon={FileCode}>
              Policy as code
            </ButtonLink>
            <PermissionButton
              permission="policies:write"
              variant="primary"
              icon={Plus}
              onClick={() => setCreating(true)}
            >
              New policy
            </PermissionButton>
          </>
        }
      />
      <Card flush>
        <QueryState query={policies}>
          {({ items }) => (
            <Table
              label="Policies"
              columns={columns}
              rows={items}
              rowKey={({ id }) => id}
              onRowClick={({ id }) => router.push(links.policy(id))}
            />
          )}
        </QueryState>
      </Card>
      {creating && <NewPolicyDialog onClose={() => setCreating(false)} />}
    </>
  );
}
