import { invalidField } from '@/lib/contracts/errors';
import type { StreamChanges } from '@/lib/contracts/streams';
import type { Runtime } from '@/lib/server/decision/runtime';
import { checkOutboundUrl } from '@/lib/server/platform/outbound/check-url';
import { maskUrl, unmaskUrl } from '@/lib/server/platform/outbound/masked-url';
import {
  decryptHeaders,
  encryptHeaders,
  type HeaderValues,
  maskHeaders,
  type SealedHeaders,
} from '@/lib/server/platform/secrets/headers';
import type { StoredStream, StreamKey } from './stored';

/** Where a stream goes, with its secrets. */
interface Target {
  url: string;
  token?: string;
  headers: HeaderValues;
}

/** Splunk's parameters, which are no secret. */
const SHOWN_PARAMETERS = ['index', 'host', 'channel'];

const contextOf = ({ workspace_id, id }: StreamKey, part: string): string => `stream:${workspace_id}:${id}:${part}`;

export function openTarget({ keyring }: Runtime, stream: StoredStream): Target {
  const target = JSON.parse(keyring.decrypt(stream.sealed_target, contextOf(stream, 'target'))) as Target;
  return { ...target, headers: decryptHeaders(keyring, contextOf(stream, 'headers'), stream) };
}

/** Otherwise an admin could read a stored secret by pointing the stream at a server of their own. */
function secretsToKeep(stored: Target, url: string, { token, headers }: StreamChanges): Partial<Target> {
  if (new URL(url).origin === new URL(stored.url).origin) return stored;
  if (stored.token && token === undefined)
    throw invalidField('token', 'is required when url moves to another host; enter it again');
  if (Object.keys(stored.headers).length > 0 && !headers)
    throw invalidField('headers', 'are required when url moves to another host; enter them again');
  return {};
}

export function sealTarget(
  runtime: Runtime,
  stream: StreamKey & Pick<StoredStream, 'type'> & Partial<SealedHeaders>,
  sent: StreamChanges & { url: string },
  stored?: Target,
): SealedHeaders & Pick<StoredStream, 'url' | 'has_token' | 'sealed_target'> {
  const { keyring } = runtime;
  if (sent.url !== stored?.url) checkOutboundUrl(runtime, sent.url, 'url');
  const kept = stored ? secretsToKeep(stored, sent.url, sent) : {};
  const url = unmaskUrl(sent.url, stored?.url);
  const token = sent.token === undefined ? kept.token : sent.token || undefined;
  const wanted = sent.headers ?? maskHeaders(stream.header_names ?? []);
  const headers = encryptHeaders(keyring, contextOf(stream, 'headers'), wanted, kept.headers);
  const hasOwnHeader = headers.header_names.some((name) => name.toLowerCase() === 'authorization');
  if (token && hasOwnHeader)
    throw invalidField('token', 'is sent as the Authorization header, which headers has too; give only one');
  if (!token && !hasOwnHeader && stream.type === 'splunk_hec')
    throw invalidField('token', "is required: give the HTTP Event Collector's token");
  return {
    ...headers,
    url: url.includes('?') ? maskUrl(url, SHOWN_PARAMETERS) : url,
    has_token: token !== undefined,
    sealed_target: keyring.encrypt(JSON.stringify({ url, token }), contextOf(stream, 'target')),
  };
}
