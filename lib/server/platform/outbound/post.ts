import type { Readable } from 'node:stream';
import { request } from 'undici';
import { describeFailure } from './describe-failure';
import { outboundDispatcher, type OutboundSettings } from './dispatcher';

export const SEND_TIMEOUT_MS = 15_000;
const LONGEST_ANSWER = 65_536;

export interface Attempt {
  status?: number;
  /** Absent when it was delivered. */
  error?: string;
  retryAfterSeconds?: number;
  /** The start of a success's body. It is never to be shown, or a delivery could be used to read from a host. */
  answer?: Uint8Array;
}

async function startOf(body: Readable): Promise<Uint8Array> {
  let read = Buffer.alloc(0);
  for await (const chunk of body) if ((read = Buffer.concat([read, chunk as Buffer])).length > LONGEST_ANSWER) break;
  return read;
}

/** Delivers a body to a receiver that a user chose, through the guarded client. Never rejects. */
export async function post(
  settings: OutboundSettings,
  url: string | URL,
  headers: Record<string, string>,
  body: string | Uint8Array,
): Promise<Attempt> {
  try {
    const response = await request(url, {
      dispatcher: outboundDispatcher(settings),
      method: 'POST',
      headers: { 'user-agent': 'Sluice', ...headers },
      body,
      signal: AbortSignal.timeout(SEND_TIMEOUT_MS),
    });
    const { statusCode: status } = response;
    const answer = await startOf(response.body).catch(() => undefined);
    if (status < 300) return { status, answer };
    const error = `The receiver answered HTTP ${status}.${status < 400 ? ' Redirects are not followed; give the final URL.' : ''}`;
    return { status, error, retryAfterSeconds: Number(response.headers['retry-after']) || undefined };
  } catch (error) {
    return { error: describeFailure(error) };
  }
}
