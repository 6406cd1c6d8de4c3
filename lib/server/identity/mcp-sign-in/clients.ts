// A registration is stored nowhere: the client's id is its signed metadata. So strangers can fill no table, and no
// client finds that its id has lapsed.
import type { ClientMetadata } from 'oidc-provider';
import { z } from 'zod';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { validate } from '@/lib/contracts/validate';
import type { Runtime } from '@/lib/server/decision/runtime';
import { type Incoming, jsonReply, type Reply } from '@/lib/server/platform/http/message';
import { readJson } from '@/lib/server/platform/http/read-json';

export const MAX_METADATA_BYTES = 16 * 1024;
export const MAX_CLIENT_ID_LENGTH = 2000;
const MAX_NAME_LENGTH = 60;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];
const BROWSER_SCHEME = /^(about|blob|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/;

/** Whatever a client asks for, it is a public one: anybody may register, so a secret would prove nothing. */
export const CLIENT_PROFILE = {
  application_type: 'native',
  token_endpoint_auth_method: 'none',
  grant_types: ['authorization_code', 'refresh_token'],
  response_types: ['code'],
} satisfies Partial<ClientMetadata>;

function isSafeRedirect(text: string): boolean {
  if (!URL.canParse(text) || text.includes('#')) return false;
  const { protocol, hostname, username, password } = new URL(text);
  if (username || password) return false;
  return protocol === 'http:' ? LOOPBACK.includes(hostname) : !BROWSER_SCHEME.test(protocol);
}

/** An app's own scheme is named in place of a host, which there could be anything. */
export function describeRedirect(uri: string): { redirect_host: string; is_local: boolean } {
  const { protocol, hostname } = new URL(uri);
  if (!/^https?:$/.test(protocol)) return { redirect_host: `${protocol}//`, is_local: true };
  return { redirect_host: hostname, is_local: LOOPBACK.includes(hostname) };
}

/** Without the characters that hide or reorder the text around them. */
function plainName(name?: string | null): string {
  const visible = (name ?? '').replace(/\s+/g, ' ').replace(/\p{C}/gu, '');
  return visible.trim().slice(0, MAX_NAME_LENGTH).toWellFormed() || 'Unnamed client';
}

/** All that is kept. Other fields are dropped, so no address in them is ever fetched or shown. */
export const statedClient = z.object({
  client_name: z.string().nullish().transform(plainName),
  redirect_uris: z
    .array(z.string().refine(isSafeRedirect, 'must be https, http on loopback or an app’s scheme, with no fragment'))
    .min(1)
    .max(10),
});
export type StatedClient = z.output<typeof statedClient>;

const signedId = ({ keyring }: Runtime, body: string): string => `${body}.${keyring.digest('mcp-client', body)}`;

export function registeredClient(runtime: Runtime, id: string): StatedClient | undefined {
  const [body = ''] = id.split('.');
  if (id !== signedId(runtime, body)) return undefined;
  return JSON.parse(Buffer.from(body, 'base64url').toString()) as StatedClient;
}

export async function registerClient(runtime: Runtime, request: Incoming): Promise<Reply> {
  try {
    const client = validate(statedClient, await readJson(request, MAX_METADATA_BYTES));
    const client_id = signedId(runtime, Buffer.from(JSON.stringify(client)).toString('base64url'));
    if (client_id.length > MAX_CLIENT_ID_LENGTH) throw invalidField('redirect_uris', 'are too long together');
    return jsonReply({ client_id, ...client, ...CLIENT_PROFILE }, 201);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const code = error.message.startsWith('redirect_uris') ? 'invalid_redirect_uri' : 'invalid_client_metadata';
    return jsonReply({ error: code, error_description: error.message }, 400);
  }
}
