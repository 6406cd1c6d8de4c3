'use client';

import { Cpu, Plus } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { LoadMore } from '@/components/shared/load-more';
import { PageHeader } from '@/components/shared/page-header';
import { PermissionButton, PermissionMenuItem } from '@/components/shared/permission-button';
import { QueryState } from '@/components/shared/query-state';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { DropdownMenu } from '@/components/ui/dropdown-menu';
import { type Column, Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import { useApiList, useApiMutation } from '@/lib/client/hooks';
import { PROVIDER_KINDS, PROVIDER_PROTOCOLS, providerEndpoints, type ProviderView } from '@/lib/contracts/providers';
import { ModelsCard } from './models-card';
import { ProviderSheet } from './provider-sheet';

const address = { new: parseAsStringLiteral(PROVIDER_PROTOCOLS), provider: parseAsString, price: parseAsString };

function Actions({ provider: { id, name }, onEdit }: { provider: ProviderView; onEdit: () => void }): ReactNode {
  const confirm = useConfirm();
  const remove = useApiMutation(providerEndpoints.remove, { success: 'Provider deleted' });
  const check = useApiMutation(providerEndpoints.check, {
    readOnly: true,
    onSuccess: ({ ok, message }) => (ok ? toast.success(message) : toast.error(message)),
  });

  async function confirmRemoval(): Promise<void> {
    const description = 'Its API key is erased, and calls to its models fail unless another provider serves them.';
    if (await confirm({ title: `Delete ${name}?`, description, confirmLabel: 'Delete', destructive: true }))
      remove.mutate({ params: { id } });
  }

  return (
    <DropdownMenu label={`Actions for ${name}`}>
      <PermissionMenuItem permission="providers:write" onSelect={onEdit}>
        Edit
      </PermissionMenuItem>
      <PermissionMenuItem permission="providers:write" onSelect={() => check.mutate({ params: { id } })}>
        Test the connection
      </PermissionMenuItem>
      <PermissionMenuItem permission="providers:write" destructive onSelect={() => void confirmRemoval()}>
        Delete
      </PermissionMenuItem>
    </DropdownMenu>
  );
}

export function ProvidersScreen(): ReactNode {
  const [{ new: creating, provider: openId, price }, setAddress] = useQueryStates(address);
  const providers = useApiList(providerEndpoints.list);
  const all = providers.data?.items ?? [];
  const open = all.find(({ id }) => id === openId);
  const close = (): void => void setAddress(null);

  const columns: Column<ProviderView>[] = [
    {
      header: 'Provider',
      cell: ({ name, base_url }) => (
        <>
          <div className="font-medium wrap-anywhere">{name}</div>
          <div className="font-mono text-xs wrap-anywhere text-fg-muted">{base_url}</div>
        </>
      ),
    },
    { header: 'Protocol', from: 'sm', cell: ({ protocol }) => PROVIDER_KINDS[protocol].name },
    {
      header: 'Models',
      cell: ({ models }) => <span className="font-mono text-xs wrap-anywhere">{models.join(', ')}</span>,
    },
    {
      header: 'API key',
      from: 'md',
      cell: ({ api_key_hint }) => <span className="font-mono text-xs text-fg-muted">{api_key_hint ?? 'None'}</span>,
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'right',
      cell: (provider) => <Actions provider={provider} onEdit={() => void setAddress({ provider: provider.id })} />,
    },
  ];

  return (
    <>
      <PageHeader
        title="Providers"
        description="Where the relay sends model calls. Agents use their Sluice key, and never hold a provider's."
        actions={
          <PermissionButton
            permission="providers:write"
            variant="primary"
            icon={Plus}
            onClick={() => void setAddress({ new: 'openai' })}
          >
            New provider
          </PermissionButton>
        }
      />
      <Card flush>
        <QueryState
          query={providers}
          empty={{
            icon: Cpu,
            title: 'No providers',
            description:
              'Add OpenAI, Azure OpenAI, Anthropic, Gemini, Bedrock or any server that speaks their protocols.',
          }}
        >
          {({ items }) => (
            <>
              <Table label="Providers" columns={columns} rows={items} rowKey={({ id }) => id} />
              <LoadMore query={providers} />
            </>
          )}
        </QueryState>
      </Card>
      {all.length > 0 && (
        <ModelsCard
          onPrice={(use) =>
            void setAddress({ provider: all.find(({ name }) => name === use.provider)?.id, price: use.model })
          }
        />
      )}
      {creating && <ProviderSheet protocol={creating} onClose={close} />}
      {open && (
        <ProviderSheet key={open.id} provider={open} protocol={open.protocol} priceFor={price} onClose={close} />
      )}
    </>
  );
}
