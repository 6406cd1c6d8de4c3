import type { Runtime } from '@/lib/server/decision/runtime';
import {
  decryptHeaders,
  encryptHeaders,
  type HeaderValues,
  type SealedHeaders,
} from '@/lib/server/platform/secrets/headers';
import type { StoredProvider } from './stored';

type Owner = Pick<StoredProvider, 'workspace_id' | 'id'>;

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

export const sealHeaders = (
  { keyring }: Runtime,
  owner: Owner,
  sent: HeaderValues,
  stored?: HeaderValues,
): SealedHeaders => encryptHeaders(keyring, headersContext(owner), sent, stored);

export const openHeaders = ({ keyring }: Runtime, provider: StoredProvider): HeaderValues =>
  decryptHeaders(keyring, headersContext(provider), provider);
