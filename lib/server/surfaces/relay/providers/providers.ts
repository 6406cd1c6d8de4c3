import type { Page, PageQuery } from '@/lib/contracts/common';
import { invalidField } from '@/lib/contracts/errors';
import {
  PROVIDER_KINDS,
  DEFAULT_TIMEOUT_SECONDS,
  type NewProvider,
  type ProviderChanges,
} from '@/lib/contracts/providers';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import { newId } from '@/lib/server/platform/ids';
import { checkOutboundUrl } from '@/lib/server/platform/outbound/check-url';
import { maskUrl, unmaskUrl } from '@/lib/server/platform/outbound/masked-url';
import { toPage } from '@/lib/server/platform/paging';
import { maskHeaders } from '@/lib/server/platform/secrets/headers';
import { DIALECTS } from '../dialects';
import { toUpstream } from './routing';
import { openHeaders, sealHeaders, sealKey } from './secrets';
import { findProvider, type StoredProvider, toStored } from './stored';

type Shown = StoredProvider & { headers: Record<string, string> };

/** The provider as people and the audit log see it. */
export function toShown(provider: StoredProvider): Shown {
  const { base_url, header_names } = provider;
  return {
    ...provider,
    base_url: base_url.includes('?') ? maskUrl(base_url, ['api-version']) : base_url,
    headers: maskHeaders(header_names),
  };
}

/** Throws, which undoes the change, if the key could never work at this provider. */
function checkKey({ runtime }: Scope, provider: StoredProvider): void {
  const upstream = toUpstream(runtime, provider);
  const flaw = upstream.apiKey && DIALECTS[provider.protocol].flawIn?.(upstream.apiKey, upstream);
  if (flaw) throw invalidField(...flaw);
}

function describe(provider: StoredProvider | undefined): unknown {
  if (!provider) return undefined;
  const { name, protocol, base_url, api_key_hint, header_names, region, models, prices, timeout_seconds } =
    toShown(provider);
  return { name, protocol, base_url, api_key_hint, header_names, region, models, prices, timeout_seconds };
}

function changeOf(
  action: string,
  { id, name }: StoredProvider,
  before?: StoredProvider,
  after?: StoredProvider,
): ConfigChange {
  return { action, resource: 'provider', resource_id: id, name, before: describe(before), after: describe(after) };
}

export async function listProviders({ runtime, workspaceId }: Scope, query: PageQuery): Promise<Page<Shown>> {
  const rows = await runtime.db.provider.findMany({
    where: { workspace_id: workspaceId, id: { gt: query.cursor ?? '' } },
    orderBy: { id: 'asc' },
    take: query.limit + 1,
  });
  return toPage(rows.map(toStored).map(toShown), query.limit, ({ id }) => id);
}

export function createProvider(scope: Scope, { api_key, headers, ...fields }: NewProvider): Promise<Shown> {
  const owner = { workspace_id: scope.workspaceId, id: newId('prv') };
  const data = {
    base_url: PROVIDER_KINDS[fields.protocol].base_url,
    models: ['*'],
    timeout_seconds: DEFAULT_TIMEOUT_SECONDS,
    ...fields,
    ...sealKey(scope.runtime, owner, api_key),
    ...sealHeaders(scope.runtime, owner, headers ?? {}),
    ...owner,
  };
  checkOutboundUrl(scope.runtime, data.base_url, 'base_url');
  data.base_url = unmaskUrl(data.base_url, undefined, 'base_url');
  return changeConfig(scope, async (tx) => {
    const created = toStored(await tx.provider.create({ data }));
    checkKey(scope, created);
    return { result: toShown(created), changes: [changeOf('create', created, undefined, created)] };
  });
}

export function updateProvider(
  scope: Scope,
  id: string,
  { api_key, headers, ...fields }: ProviderChanges,
): Promise<Shown> {
  if (fields.base_url) checkOutboundUrl(scope.runtime, fields.base_url, 'base_url');
  return changeConfig(scope, async (tx) => {
    const before = await findProvider(tx, scope.workspaceId, id);
    // Otherwise an admin could read a stored key by pointing the provider at a server of their own.
    const moved = new URL(fields.base_url ?? before.base_url).origin !== new URL(before.base_url).origin;
    if (moved && before.api_key && api_key === undefined) {
      throw invalidField('api_key', 'is required when base_url moves to another host; enter the key again');
    }
    if (moved && before.sealed_headers && headers === undefined) {
      throw invalidField('headers', 'are required when base_url moves to another host; enter them again');
    }
    const { runtime } = scope;
    const base_url = fields.base_url && unmaskUrl(fields.base_url, before.base_url, 'base_url');
    const data = {
      ...fields,
      base_url,
      ...(api_key !== undefined && sealKey(runtime, before, api_key)),
      ...(headers && sealHeaders(runtime, before, headers, moved ? {} : openHeaders(runtime, before))),
    };
    const where = { workspace_id_id: { workspace_id: scope.workspaceId, id } };
    const after = toStored(await tx.provider.update({ where, data }));
    checkKey(scope, after);
    return { result: toShown(after), changes: [changeOf('update', after, before, after)] };
  });
}

export function deleteProvider(scope: Scope, id: string): Promise<void> {
  return changeConfig(scope, async (tx) => {
    const before = await findProvider(tx, scope.workspaceId, id);
    await tx.provider.deleteMany({ where: { workspace_id: scope.workspaceId, id } });
    return { result: undefined, changes: [changeOf('delete', before, before)] };
  });
}
