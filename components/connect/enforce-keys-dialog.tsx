'use client';

import { type ReactNode, useState } from 'react';
import { ScopeList } from '@/components/keys/key-badges';
import { keyLabel } from '@/components/keys/key-label';
import { FormActions } from '@/components/shared/form-actions';
import { QueryState } from '@/components/shared/query-state';
import { Checkbox } from '@/components/ui/checkbox';
import { Dialog } from '@/components/ui/dialog';
import { plural } from '@/lib/client/format';
import { useApi, useApiMutation } from '@/lib/client/hooks';
import { connectEndpoints, MAX_KEYS_AT_ONCE, type Observations } from '@/lib/contracts/connect';
import { keyEndpoints, type ListedKey } from '@/lib/contracts/keys';
import { isKnown, NO_CHOICES, planAdoption } from './adoption';
import { ToolReview } from './tool-review';

const frame = {
  open: true,
  size: 'xl',
  title: 'Enforce observing keys',
  description:
    'Their tools of the last 30 days are registered, and from the next call Sluice holds and denies for real.',
} as const;

function Review({ keys, all, onClose }: { keys: ListedKey[]; all: Observations; onClose: () => void }): ReactNode {
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [narrow, setNarrow] = useState(true);
  const [choices, setChoices] = useState(NO_CHOICES);
  const chosen = keys.filter(({ id }) => ticks.get(id) ?? isKnown(all, id));
  const ids = new Set(chosen.map(({ id }) => id));
  const observed = {
    tools: all.tools.filter(({ key_ids }) => key_ids.some((id) => ids.has(id))),
    keys: all.keys.filter(({ key_id }) => ids.has(key_id)),
  };
  const adoption = planAdoption(observed, chosen, choices, { narrow, mayRelax: true });
  const newScopes = new Map(adoption.keys.map(({ id, scopes }) => [id, scopes]));
  const enforce = useApiMutation(connectEndpoints.adopt, {
    inlineError: true,
    success: `${plural(chosen.length, 'key is', 'keys are')} now enforced`,
    onSuccess: onClose,
  });

  function submit(): void {
    const changes = chosen.map(({ id }) => ({ id, scopes: newScopes.get(id), mode: 'enforce' as const }));
    if (changes.length === 0) return onClose();
    enforce.mutate({ body: { tools: adoption.tools, keys: changes } });
  }

  return (
    <Dialog
      {...frame}
      onOpenChange={onClose}
      onSubmit={submit}
      footer={
        <FormActions submitLabel={`Enforce ${plural(chosen.length, 'key')}`} mutation={enforce} onCancel={onClose} />
      }
    >
      <ul aria-label="Observing keys" className="divide-y rounded-lg border">
        {keys.map((key) => (
          <li key={key.id} className="flex flex-col gap-1.5 px-4 py-2">
            <Checkbox
              label={keyLabel(key)}
              hint={!isKnown(all, key.id) && 'It has made no call, so what it needs is unknown.'}
              checked={ids.has(key.id)}
              onCheckedChange={(checked) => setTicks(new Map(ticks).set(key.id, checked))}
            />
            {ids.has(key.id) && <ScopeList scopes={newScopes.get(key.id) ?? key.scopes} />}
          </li>
        ))}
      </ul>
      <Checkbox
        label="Give each key the least scopes that cover its tools"
        hint="Otherwise it keeps its scopes, and gains those that it lacks."
        checked={narrow}
        onCheckedChange={setNarrow}
      />
      {observed.tools.length > 0 && (
        <ToolReview observed={observed} adoption={adoption} narrow={narrow} choices={choices} onChange={setChoices} />
      )}
    </Dialog>
  );
}

export function EnforceKeysDialog({ onClose }: { onClose: () => void }): ReactNode {
  const list = useApi(keyEndpoints.list, { query: { status: 'active', mode: 'observe', limit: MAX_KEYS_AT_ONCE } });
  const keys = list.data?.items ?? [];
  const input = keys.length > 0 ? { query: { key_ids: keys.map(({ id }) => id).join() } } : null;
  const observed = useApi(connectEndpoints.observedMany, input, { keepPrevious: true });
  if (observed.data) return <Review keys={keys} all={observed.data} onClose={onClose} />;
  return (
    <Dialog {...frame} onOpenChange={onClose}>
      <QueryState<unknown> query={input ? observed : list}>{() => 'No key is in observe mode.'}</QueryState>
    </Dialog>
  );
}
