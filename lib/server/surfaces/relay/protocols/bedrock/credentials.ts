import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import aws4 from 'aws4';
import type { Dialect, Site } from '../dialect';

const REGION_IN_HOST = /\bbedrock(?:-runtime)?(?:-fips)?\.([a-z]+(?:-[a-z0-9]+)+)\./;
const ACCESS_KEY_ID = /^A[KS]IA[A-Z0-9]{16}$/;
const HASHED_AT_ONCE = 512 * 1024;
/** The library takes the body's hash from this header, which is neither signed nor sent. */
const BODY_HASH = 'x-amz-content-sha256';

const regionOf = ({ region, origin }: Site): string | undefined => region ?? REGION_IN_HOST.exec(origin)?.[1];

/** A slice at a time, so that a large body keeps nobody waiting. */
async function hashOf(body: string | Uint8Array): Promise<string> {
  const hash = createHash('sha256');
  if (typeof body === 'string') return hash.update(body).digest('hex');
  for (let at = 0; at < body.length; at += HASHED_AT_ONCE) {
    if (at > 0) await setImmediate();
    hash.update(body.subarray(at, at + HASHED_AT_ONCE));
  }
  return hash.digest('hex');
}

/** The key is a Bedrock API key, which has no colon, or ACCESS_KEY_ID:SECRET with an optional :SESSION_TOKEN. */
export const credentials: Dialect['credentials'] = async (
  apiKey,
  { method, origin, path, query, headers, body = '' },
  site,
) => {
  const [accessKeyId = '', secretAccessKey, sessionToken] = apiKey.split(/ *: */);
  if (!secretAccessKey) return { authorization: `Bearer ${apiKey}` };
  const length = body.length > 0 && { 'content-length': String(Buffer.byteLength(body)) };
  const request = {
    method,
    host: new URL(origin).host,
    path: path + (query && `?${query}`),
    headers: { [BODY_HASH]: await hashOf(body), ...length, ...headers },
    extraHeadersToIgnore: { [BODY_HASH]: true },
    service: 'bedrock',
    region: regionOf(site),
  };
  const { headers: signed = {} } = aws4.sign(request, { accessKeyId, secretAccessKey, sessionToken });
  return {
    authorization: String(signed.Authorization),
    'x-amz-date': String(signed['X-Amz-Date']),
    ...(sessionToken && { 'x-amz-security-token': sessionToken }),
  };
};

export const flawIn: Dialect['flawIn'] = (apiKey, site) => {
  const parts = apiKey.split(':');
  if (parts.length === 1 && !ACCESS_KEY_ID.test(apiKey)) return undefined;
  if (parts.length === 1 || parts.length > 3 || parts.some((part) => part.trim() === ''))
    return ['api_key', 'must be a Bedrock API key, ACCESS_KEY_ID:SECRET, or ACCESS_KEY_ID:SECRET:SESSION_TOKEN'];
  return regionOf(site) ? undefined : ['region', 'is needed to sign with an access key, since base_url names none'];
};
