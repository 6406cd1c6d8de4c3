'use client';

import type { ComponentProps, ReactNode } from 'react';
import { DetailSection } from '@/components/shared/detail-list';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/checkbox';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TagInput } from '@/components/ui/tag-input';
import { useApi } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import { BETWEEN_SCOPES } from '@/lib/contracts/keys';
import { policyEndpoints } from '@/lib/contracts/policies';
import { toolEndpoints } from '@/lib/contracts/tools';
import type { KeyDraft, TypedField } from './key-draft';

const COMMON_SCOPES = ['model:chat', 'model:embeddings', 'model:*', 'tool:*'];
const MODES = [
  { value: 'enforce', label: 'Enforce' },
  { value: 'observe', label: 'Observe only' },
] as const;
const HOLD_ANSWERS = [
  { value: 'wait', label: 'Wait for an approver' },
  { value: 'reply', label: 'Answer that it is pending' },
] as const;
const DENIAL_ANSWERS = [
  { value: 'continue', label: 'Tell the model, and let it go on' },
  { value: 'reply', label: 'Say so in the reply, and end it' },
] as const;
const GRID = 'grid gap-4 sm:grid-cols-2';

const splitScopes = (tags: string[]): string[] => [
  ...new Set(tags.flatMap((tag) => tag.split(BETWEEN_SCOPES)).map((scope) => scope.replace(/[\s;]+$/, ''))),
];

interface KeyFieldsProps {
  draft: KeyDraft;
  onChange: (draft: KeyDraft) => void;
  error: Error | null;
  needsTenant?: boolean;
}

export function KeyFields({ draft, onChange, error, needsTenant }: KeyFieldsProps): ReactNode {
  const policies = useApi(policyEndpoints.list, { query: { limit: 1000 } }).data?.items ?? [];
  const tools = useApi(toolEndpoints.list, { query: { limit: 200 } }).data?.items ?? [];
  const set = (changed: Partial<KeyDraft>): void => onChange({ ...draft, ...changed });
  const input = (name: TypedField, label: string, props: ComponentProps<'input'> = {}, hint?: string): ReactNode => (
    <Field label={label} hint={hint} error={fieldError(error, name)}>
      <Input value={draft[name]} onChange={({ target }) => set({ [name]: target.value })} {...props} />
    </Field>
  );
  const policyOptions = policies
    .filter(({ id, is_default }) => !is_default || id === draft.policy_id)
    .map(({ id, name }) => ({ value: id, label: name }));

  return (
    <>
      {input('name', 'Name', { required: true, placeholder: 'Support agent, production' })}
      <Field
        label="Scopes"
        error={fieldError(error, 'scopes')}
        hint="A key can do nothing that is not listed. A tool scope takes * and may end in _requires_approval or _blocked."
      >
        <TagInput
          value={draft.scopes}
          placeholder="model:chat, tool:crm.*"
          suggestions={[...COMMON_SCOPES, ...tools.map(({ tool_id }) => `tool:${tool_id}`)]}
          onValueChange={(scopes) => set({ scopes: splitScopes(scopes) })}
        />
      </Field>
      <div className={GRID}>
        <Field label="Mode">
          <Select value={draft.mode} options={MODES} onValueChange={(mode) => set({ mode })} />
        </Field>
        <Field label="Policy">
          <Select
            value={draft.policy_id}
            options={[{ value: '', label: 'The default policy' }, ...policyOptions]}
            onValueChange={(policy_id) => set({ policy_id })}
          />
        </Field>
      </div>
      {draft.mode === 'observe' && (
        <Callout tone="warning">
          Sluice records what it would have done to this key’s tool calls, and blocks none.
        </Callout>
      )}
      <DetailSection title="Identity: outranks what a request claims">
        <div className={GRID}>
          {input('service_account', 'Service account')}
          {input('user_id', 'User', { placeholder: 'If it acts for one person' })}
          {input('owner', 'Owner', { type: 'email', placeholder: 'If not the member who made it' })}
          {input('team', 'Team')}
          {input('tenant_id', 'Tenant', { required: needsTenant, placeholder: 'If it serves one customer' })}
          {input('agent_id', 'Agent')}
          {input('expires_at', 'Expires', { type: 'datetime-local' })}
        </div>
      </DetailSection>
      <DetailSection title="Limits">
        <div className={GRID}>
          {input('max_usd_per_day', 'US dollars a day', {
            type: 'number',
            min: 0,
            step: 'any',
            placeholder: 'No limit',
          })}
          {input('max_rows', 'Rows a call', { type: 'number', min: 1, placeholder: 'No limit' })}
          <Checkbox
            label="Read-only tools only"
            checked={draft.read_only}
            onCheckedChange={(read_only) => set({ read_only })}
          />
        </div>
      </DetailSection>
      <DetailSection title="Denied and held calls">
        <div className={GRID}>
          <Field label="When the relay denies a call">
            <Select value={draft.on_deny} options={DENIAL_ANSWERS} onValueChange={(on_deny) => set({ on_deny })} />
          </Field>
          <Field label="When the relay holds a call">
            <Select value={draft.on_hold} options={HOLD_ANSWERS} onValueChange={(on_hold) => set({ on_hold })} />
          </Field>
          {input(
            'hold_seconds',
            'Seconds to wait for an approver',
            { type: 'number', min: 0, placeholder: 'No limit of its own' },
            'Left empty, the relay waits as long as the approval and the client allow.',
          )}
        </div>
      </DetailSection>
    </>
  );
}
