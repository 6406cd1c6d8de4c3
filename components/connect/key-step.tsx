'use client';

import { KeyRound } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { keyLabel } from '@/components/keys/key-label';
import { PermissionButton } from '@/components/shared/permission-button';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { templateEndpoint } from '@/lib/contracts/coding-agents';
import { keyEndpoints, type ListedKey } from '@/lib/contracts/keys';
import type { IssuedKey } from './issued-keys';
import { whyUnfit } from './key-fit';
import type { WayId } from './snippets';
import { WAYS } from './ways';

interface NewKeyProps {
  way: WayId;
  onIssued: (issued: IssuedKey) => void;
}

function NewKey({ way, onIssued }: NewKeyProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [observe, setObserve] = useState(false);
  const create = useApiMutation(keyEndpoints.create, { onSuccess: onIssued });
  const suggested = way === 'claude-code' ? 'Claude Code' : 'My agent';
  const fields = { name: typed.trim() || suggested, mode: observe ? 'observe' : 'enforce' } as const;
  const template = useApiMutation(templateEndpoint('claude-code'), {
    onSuccess: ({ policy_id, scopes }) => create.mutate({ body: { ...fields, policy_id, scopes } }),
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (way === 'claude-code') return template.mutate({});
    const models = WAYS[way].protocol ? ['model:chat', 'model:embeddings'] : [];
    create.mutate({ body: { ...fields, scopes: observe ? models : [...models, 'tool:*'] } });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Field
        label="Name"
        hint={!observe && way !== 'claude-code' && 'The key may use every registered tool. You can narrow it later.'}
      >
        <Input
          value={typed}
          placeholder={suggested}
          maxLength={100}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Field>
      <Checkbox
        label="This agent is already in production"
        hint="Start in observe mode: Sluice records every tool call and blocks none, then proposes scopes from what it saw."
        checked={observe}
        onCheckedChange={setObserve}
      />
      <PermissionButton
        permission="keys:write"
        type="submit"
        variant="primary"
        icon={KeyRound}
        className="self-start"
        loading={template.isPending || create.isPending}
      >
        Create key
      </PermissionButton>
    </form>
  );
}

interface KeyStepProps extends NewKeyProps {
  keys: ListedKey[];
  chosen: ListedKey | undefined;
  onChoose: (id: string) => void;
}

function UnfitKey({ agentKey: key, way }: { agentKey: ListedKey; way: WayId }): ReactNode {
  const update = useApiMutation(keyEndpoints.update, { success: 'Scope added' });
  const why = whyUnfit(key, way);
  if (!why) return null;
  const addScope = (): void =>
    update.mutate({ params: { id: key.id }, body: { scopes: [...key.scopes, 'model:chat'] } });
  const mend =
    WAYS[way].protocol && !key.frozen ? (
      <PermissionButton permission="keys:write" size="sm" loading={update.isPending} onClick={addScope}>
        Add the scope
      </PermissionButton>
    ) : (
      <ButtonLink size="sm" href={links.key(key.id)}>
        Open the key
      </ButtonLink>
    );
  return (
    <Callout tone="warning" action={mend}>
      This key {why}.
    </Callout>
  );
}

export function KeyStep({ keys, chosen, onChoose, ...newKey }: KeyStepProps): ReactNode {
  const options = keys.map((key) => {
    const why = whyUnfit(key, newKey.way);
    const note = why ?? (key.mode === 'observe' && 'is observing');
    return {
      value: key.id,
      label: keyLabel(key) + (note ? ` ${note}` : ''),
      disabled: why !== undefined && key !== chosen,
    };
  });
  return (
    <div className="flex max-w-lg flex-col gap-3">
      {keys.length > 0 && (
        <Select
          aria-label="Key"
          value={chosen?.id ?? ''}
          options={[{ value: '', label: 'A new key' }, ...options]}
          onValueChange={onChoose}
        />
      )}
      {chosen ? <UnfitKey agentKey={chosen} way={newKey.way} /> : <NewKey {...newKey} />}
    </div>
  );
}
