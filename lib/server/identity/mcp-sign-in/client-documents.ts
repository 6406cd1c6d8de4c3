import { z } from 'zod';
import { invalidField } from '@/lib/contracts/errors';
import { validate } from '@/lib/contracts/validate';
import { outboundFetch } from '@/lib/server/platform/outbound/fetch';
import type { OutboundSettings } from '@/lib/server/platform/outbound/dispatcher';
import { MAX_CLIENT_ID_LENGTH, MAX_METADATA_BYTES, type StatedClient, statedClient } from './clients';

const TIMEOUT_MS = 5000;

/** Such an id is the address of the client's metadata document. */
export const isDocumentId = (clientId: string): boolean => clientId.startsWith('https://');

function isPlainAddress(id: string): boolean {
  if (id.length > MAX_CLIENT_ID_LENGTH || !URL.canParse(id)) return false;
  const { origin, pathname, search } = new URL(id);
  return pathname !== '/' && id === origin + pathname + search;
}

async function download(settings: OutboundSettings, url: string): Promise<unknown> {
  const init = { headers: { accept: 'application/json' }, signal: AbortSignal.timeout(TIMEOUT_MS) };
  const { status, body } = await outboundFetch(settings)(url, init);
  let bytes = Buffer.alloc(0);
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_METADATA_BYTES) throw new Error('The document is too large.');
  }
  if (status !== 200) throw new Error(`The answer was ${status}.`);
  return JSON.parse(new TextDecoder().decode(bytes));
}

export async function fetchClientDocument(
  settings: OutboundSettings,
  id: string,
  onFailure: (error: unknown) => void,
): Promise<StatedClient> {
  if (!isPlainAddress(id)) throw invalidField('client_id', 'must be a plain https URL with a path');
  const document = await download(settings, id).catch((error: unknown) => {
    // A stranger learns nothing of what lies at an address, or whether anything does.
    onFailure(error);
    throw invalidField('client_id', 'is not the address of a JSON document of at most 16 KB that Sluice can reach');
  });
  const ownId = z.string().refine((stated) => stated === id, 'must be the address of the document that states it');
  const { client_id, ...client } = validate(statedClient.extend({ client_id: ownId }), document);
  return client;
}
