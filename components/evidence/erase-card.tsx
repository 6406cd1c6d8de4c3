'use client';

import { Eraser } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useConfirm } from '@/components/ui/confirm-dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { plural } from '@/lib/client/format';
import { useApiMutation } from '@/lib/client/hooks';
import { evidenceEndpoints } from '@/lib/contracts/evidence';

export function EraseCard(): ReactNode {
  const [user, setUser] = useState('');
  const [tenant, setTenant] = useState('');
  const confirm = useConfirm();
  const erase = useApiMutation(evidenceEndpoints.erase, {
    onSuccess: ({ erased_payloads }) => toast.success(`Erased ${plural(erased_payloads, 'payload')}`),
  });
  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    const description = 'The arguments of their calls are deleted for good. The decisions stay.';
    if (
      await confirm({ title: `Erase the payloads of ${user}?`, description, confirmLabel: 'Erase', destructive: true })
    )
      erase.mutate({ body: { user_id: user, tenant_id: tenant || undefined } });
  }
  return (
    <form onSubmit={(event) => void submit(event)}>
      <Card
        title="Erase an end user's payloads"
        description="The chain holds only digests of payloads, so it stays verifiable."
        footer={
          <Button type="submit" icon={Eraser} loading={erase.isPending}>
            Erase
          </Button>
        }
      >
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label="User id">
            <Input mono required value={user} onChange={({ target }) => setUser(target.value)} />
          </Field>
          <Field label="Tenant id" optional>
            <Input mono value={tenant} onChange={({ target }) => setTenant(target.value)} />
          </Field>
        </div>
      </Card>
    </form>
  );
}
