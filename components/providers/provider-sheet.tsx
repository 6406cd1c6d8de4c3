'use client';

import { type ReactNode, useState } from 'react';
import { FormActions } from '@/components/shared/form-actions';
import { useUnsavedGuard } from '@/components/shared/unsaved-guard';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { Sheet } from '@/components/ui/sheet';
import { TagInput } from '@/components/ui/tag-input';
import { useApiMutation } from '@/lib/client/hooks';
import { fieldError } from '@/lib/client/request-error';
import {
  PROVIDER_KINDS,
  DEFAULT_TIMEOUT_SECONDS,
  PROVIDER_PROTOCOLS,
  providerEndpoints,
  type ProviderProtocol,
  type ProviderView,
} from '@/lib/contracts/providers';
import { KEPT_VALUE } from '@/lib/contracts/secret-headers';
import { type HeaderDraft, HeaderFields, toHeaders } from './header-fields';
import { type PriceDraft, PriceFields, toOverride } from './price-fields';

const WORDING: Record<ProviderProtocol, { label: string; url?: string; key?: string }> = {
  openai: { label: 'OpenAI, Azure OpenAI, or compatible', url: 'For Azure: https://NAME.openai.azure.com' },
  anthropic: { label: 'Anthropic, or compatible' },
  gemini: {
    label: 'Gemini, or Vertex AI',
    url: 'For Vertex AI: https://LOCATION-aiplatform.googleapis.com/v1/projects/PROJECT/locations/LOCATION',
    key: "For Vertex AI, paste a service account's whole key file.",
  },
  bedrock: { label: 'Amazon Bedrock', key: 'A Bedrock API key, or ACCESS_KEY_ID:SECRET.' },
};
const PROTOCOL_OPTIONS = PROVIDER_PROTOCOLS.map((value) => ({ value, label: WORDING[value].label }));

interface ProviderSheetProps {
  /** Absent for a new one. */
  provider?: ProviderView;
  protocol: ProviderProtocol;
  /** A model to start a price for. */
  priceFor?: string | null;
  onClose: () => void;
}

export function ProviderSheet({ provider, protocol, priceFor, onClose }: ProviderSheetProps): ReactNode {
  const [original] = useState(() => ({
    protocol,
    name: provider?.name ?? '',
    base_url: provider?.base_url ?? '',
    api_key: '',
    region: provider?.region ?? '',
    headers: Object.keys(provider?.headers ?? {}).map((name): HeaderDraft => ({ name, value: '', isStored: true })),
    models: provider?.models ?? [],
    timeout_seconds: String(provider?.timeout_seconds ?? ''),
    prices: [...(priceFor ? [{ model: priceFor }] : []), ...(provider?.prices ?? [])] as PriceDraft[],
  }));
  const [draft, setDraft] = useState(original);
  const set = (change: Partial<typeof draft>): void => setDraft({ ...draft, ...change });
  const options = { inlineError: true, success: 'Provider saved', onSuccess: onClose };
  const create = useApiMutation(providerEndpoints.create, options);
  const update = useApiMutation(providerEndpoints.update, options);
  const { error } = provider ? update : create;
  const guard = useUnsavedGuard(draft !== original);

  function save(): void {
    const body = {
      protocol: draft.protocol,
      name: draft.name || PROVIDER_KINDS[draft.protocol].name,
      base_url: draft.base_url || PROVIDER_KINDS[draft.protocol].base_url,
      api_key: draft.api_key || undefined,
      region: (draft.protocol === 'bedrock' && draft.region) || null,
      headers: toHeaders(draft.headers),
      models: draft.models.length > 0 ? draft.models : ['*'],
      timeout_seconds: Number(draft.timeout_seconds || DEFAULT_TIMEOUT_SECONDS),
      prices: draft.prices.map(toOverride),
    };
    if (provider) update.mutate({ params: { id: provider.id }, body });
    else create.mutate({ body });
  }

  const wording = WORDING[draft.protocol];
  const keyHint = provider?.api_key_hint
    ? `Leave it empty to keep ${provider.api_key_hint === KEPT_VALUE ? 'the stored one' : provider.api_key_hint}.`
    : 'Stored encrypted. Agents never see it.';
  return (
    <Sheet
      open
      title={provider ? `Edit ${provider.name}` : 'New provider'}
      onOpenChange={() => guard(onClose)}
      onSubmit={save}
      footer={
        <FormActions
          submitLabel="Save provider"
          mutation={provider ? update : create}
          onCancel={() => guard(onClose)}
        />
      }
    >
      <Field label="Protocol">
        <Select
          value={draft.protocol}
          options={PROTOCOL_OPTIONS}
          onValueChange={(chosen) => set({ protocol: chosen })}
        />
      </Field>
      <Field label="Name" error={fieldError(error, 'name')}>
        <Input
          value={draft.name}
          placeholder={PROVIDER_KINDS[draft.protocol].name}
          onChange={({ target }) => set({ name: target.value })}
        />
      </Field>
      <Field
        label="Base URL"
        hint={`As the provider's own SDK takes it. ${wording.url ?? ''}`}
        error={fieldError(error, 'base_url')}
      >
        <Input
          mono
          value={draft.base_url}
          placeholder={PROVIDER_KINDS[draft.protocol].base_url}
          onChange={({ target }) => set({ base_url: target.value })}
        />
      </Field>
      <Field label="API key" hint={`${wording.key ?? ''} ${keyHint}`} error={fieldError(error, 'api_key')}>
        <Input
          mono
          type="password"
          autoComplete="new-password"
          value={draft.api_key}
          onChange={({ target }) => set({ api_key: target.value })}
        />
      </Field>
      {draft.protocol === 'bedrock' && (
        <Field
          label="Region"
          optional
          hint="For an access key, if the base URL names no region."
          error={fieldError(error, 'region')}
        >
          <Input mono value={draft.region} onChange={({ target }) => set({ region: target.value })} />
        </Field>
      )}
      <Field
        label="Models"
        hint="Names or globs, such as gpt-*. The provider with the most specific match gets the call."
        error={fieldError(error, 'models')}
      >
        <TagInput value={draft.models} placeholder="Every model" onValueChange={(models) => set({ models })} />
      </Field>
      <Field
        label="Timeout in seconds"
        hint="The longest silence before a call fails."
        error={fieldError(error, 'timeout_seconds')}
      >
        <Input
          type="number"
          min={1}
          value={draft.timeout_seconds}
          placeholder={String(DEFAULT_TIMEOUT_SECONDS)}
          onChange={({ target }) => set({ timeout_seconds: target.value })}
        />
      </Field>
      <HeaderFields headers={draft.headers} onChange={(headers) => set({ headers })} error={error} />
      <PriceFields prices={draft.prices} onChange={(prices) => set({ prices })} error={error} />
    </Sheet>
  );
}
