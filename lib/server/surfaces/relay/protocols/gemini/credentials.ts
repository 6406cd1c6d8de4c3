import { createPrivateKey, type KeyObject } from 'node:crypto';
import { SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { HOUR_MS } from '@/lib/engine/model/units';
import type { Dialect } from '../dialect';
import { parseObject, stringOf } from '../json';

const SCOPE = 'https://www.googleapis.com/auth/cloud-platform';

interface ServiceAccount {
  email: string;
  keyId: string;
  key: KeyObject;
}

const isKeyFile = (apiKey: string): boolean => apiKey.startsWith('{');

/** Other kinds of credential file name programs to run and addresses to call, so they are not read. */
function readServiceAccount(file: string): ServiceAccount | undefined {
  const { type, client_email, private_key_id, private_key } = parseObject(file) ?? {};
  if (type !== 'service_account' || !stringOf(client_email)) return undefined;
  try {
    const key = createPrivateKey(stringOf(private_key));
    return key.asymmetricKeyType === 'rsa'
      ? { email: stringOf(client_email), keyId: stringOf(private_key_id), key }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Google takes a token that the account signs itself, so no other server is called. */
const tokens = new LRUCache<string, string>({
  max: 1000,
  ttl: HOUR_MS / 2,
  fetchMethod(file) {
    const account = readServiceAccount(file);
    return (
      account &&
      new SignJWT({ scope: SCOPE })
        .setProtectedHeader({ alg: 'RS256', typ: 'JWT', kid: account.keyId })
        .setIssuer(account.email)
        .setSubject(account.email)
        .setIssuedAt()
        .setExpirationTime('1h')
        .sign(account.key)
    );
  },
});

/** The key is an API key, an OAuth access token, or the key file of a service account. */
export async function credentials(apiKey: string): Promise<Record<string, string>> {
  if (isKeyFile(apiKey)) return { authorization: `Bearer ${(await tokens.fetch(apiKey)) ?? ''}` };
  return apiKey.startsWith('ya29.') ? { authorization: `Bearer ${apiKey}` } : { 'x-goog-api-key': apiKey };
}

export const flawIn: Dialect['flawIn'] = (apiKey) =>
  isKeyFile(apiKey) && !readServiceAccount(apiKey)
    ? ['api_key', "is not a service account's whole key file, with its type, client_email and private_key"]
    : undefined;
