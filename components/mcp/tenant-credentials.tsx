import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { PermissionButton } from '@/components/shared/permission-button';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { useApiMutation } from '@/lib/client/hooks';
import { mcpServerEndpoints, type McpServerView } from '@/lib/contracts/mcp-servers';
import { AUTH_LABELS, type AuthDraft, AuthFields, authOf } from './auth-fields';

const BLANK: AuthDraft = { type: 'bearer' };

function TenantDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [tenant, setTenant] = useState('');
  const [auth, setAuth] = useState(BLANK);
  const guard = useUnsavedGuard(tenant !== '' || auth !== BLANK);
  const save = useApiMutation(mcpServerEndpoints.update, {
    success: 'Credentials saved',
    inlineError: true,
    onSuccess: onClose,
  });
  return (
    <Dialog
      open
      onOpenChange={() => guard(onClose)}
      title="Set a tenant's credentials"
      onSubmit={() => save.mutate({ params: { id }, body: { tenant_auth: { [tenant.trim()]: authOf(auth) ?? null } } })}
      footer={<FormActions submitLabel="Save" mutation={save} onCancel={() => guard(onClose)} />}
    >
      <Field label="Tenant id" hint="As on the tenant's agent keys. Credentials that it already has are replaced.">
        <Input required mono value={tenant} onChange={({ target }) => setTenant(target.value)} />
      </Field>
      <AuthFields draft={auth} onChange={setAuth} error={save.error} field={`tenant_auth.${tenant.trim()}`} />
    </Dialog>
  );
}

export function TenantCredentials({ server: { id, tenants } }: { server: McpServerView }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const confirm = useConfirm();
  const update = useApiMutation(mcpServerEndpoints.update, { success: 'Credentials removed' });

  async function remove(tenant: string): Promise<void> {
    const description = "Its keys will use the server's shared credentials.";
    if (
      await confirm({
        title: `Remove the credentials of ${tenant}?`,
        description,
        confirmLabel: 'Remove',
        destructive: true,
      })
    ) {
      update.mutate({ params: { id }, body: { tenant_auth: { [tenant]: null } } });
    }
  }

  return (
    <Card
      title="Tenant credentials"
      actions={
        <PermissionButton permission="mcp:write" size="sm" icon={Plus} onClick={() => setAdding(true)}>
          Add tenant
        </PermissionButton>
      }
    >
      <p className="text-fg-muted">
        A key that belongs to a tenant uses that tenant&apos;s credentials. Every other key uses the shared ones.
      </p>
      <ul className="max-h-64 divide-y overflow-y-auto">
        {tenants.map(({ tenant_id, auth_type }) => (
          <li key={tenant_id} className="flex items-center gap-3 py-1.5">
            <span className="min-w-0 flex-1 truncate font-mono text-xs">{tenant_id}</span>
            <span className="text-fg-muted">{AUTH_LABELS[auth_type]}</span>
            <PermissionButton
              permission="mcp:write"
              variant="ghost"
              size="sm"
              icon={Trash2}
              aria-label={`Remove ${tenant_id}`}
              onClick={() => void remove(tenant_id)}
            />
          </li>
        ))}
      </ul>
      {isAdding && <TenantDialog id={id} onClose={() => setAdding(false)} />}
    </Card>
  );
}
