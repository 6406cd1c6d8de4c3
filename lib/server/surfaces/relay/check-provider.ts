import { PROVIDER_KINDS, type ProviderCheck } from '@/lib/contracts/providers';
import type { Scope } from '@/lib/server/decision/scope';
import { fetchModels } from './models';
import { RelayError } from './protocols/failure';
import { toUpstream } from './providers/routing';
import { findProvider } from './providers/stored';

export async function checkProvider({ runtime, workspaceId }: Scope, id: string): Promise<ProviderCheck> {
  const upstream = toUpstream(runtime, await findProvider(runtime.db, workspaceId, id));
  try {
    const offered = await fetchModels(runtime, upstream);
    const models = offered.map((model) => model.id).filter((model) => upstream.fit(model) >= 0);
    return { ok: true, message: `It answered. Its globs match ${models.length} of ${offered.length} models.`, models };
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    const usual =
      upstream.protocol === 'openai'
        ? 'an OpenAI one ends in /v1'
        : `it is like ${PROVIDER_KINDS[upstream.protocol].base_url}`;
    const hint = error.failure.status === 404 ? ` Check base_url: ${usual}.` : '';
    return { ok: false, message: error.message + hint, models: [] };
  }
}
