import { invalidField } from '@/lib/contracts/errors';
import { KEPT_VALUE } from '@/lib/contracts/providers';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { StoredProvider } from './stored';

type Owner = Pick<StoredProvider, 'workspace_id' | 'id'>;
type Headers = Record<string, string>;

const SHORTEST_KEY_WITH_HINT = 16;

const keyContext = ({ workspace_id, id }: Owner): string => `provider:${workspace_id}:${id}`;
const headersContext = (owner: Owner): string => `${keyContext(owner)}:headers`;

export function sealKey(
  { keyring }: Runtime,
  owner: Owner,
  key = '',
): Pick<StoredProvider, 'api_key' | 'api_key_hint'> {
  if (!key) return { api_key: null, api_key_hint: null };
  const hasHint = key.length >= SHORTEST_KEY_WITH_HINT && !key.startsWith('{');
  return { api_key: keyring.encrypt(key, keyContext(owner)), api_key_hint: `…${hasHint ? key.slice(-4) : ''}` };
}

export const openKey = ({ keyring }: Runtime, provider: StoredProvider): string | undefined =>
  provider.api_key ? keyring.decrypt(provider.api_key, keyContext(provider)) : undefined;

/** `stored` are the values that may be kept. */
export function sealHeaders(
  { keyring }: Runtime,
  owner: Owner,
  sent: Headers,
  stored: Headers = {},
): Pick<StoredProvider, 'sealed_headers' | 'header_names'> {
  const kept = new Map(Object.entries(stored));
  const entries = Object.entries(sent).map(([name, value]) => {
    const whole = value === KEPT_VALUE ? kept.get(name.toLowerCase()) : value;
    if (!whole) throw invalidField(`headers.${name}`, 'is not stored for this host; enter it again');
    return [name.toLowerCase(), whole];
  });
  const text = JSON.stringify(Object.fromEntries(entries));
  return {
    sealed_headers: entries.length > 0 ? keyring.encrypt(text, headersContext(owner)) : null,
    header_names: Object.keys(sent),
  };
}

/** Their names are in lower case. */
export const openHeaders = ({ keyring }: Runtime, provider: StoredProvider): Headers =>
  provider.sealed_headers
    ? (JSON.parse(keyring.decrypt(provider.sealed_headers, headersContext(provider))) as Headers)
    : {};
