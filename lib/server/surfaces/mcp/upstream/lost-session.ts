// The specification has a server answer 404 to a session that it does not know. Many say so in words, with any status.
import { randomUUID } from 'node:crypto';
import type { JSONRPCMessage, JSONRPCRequest } from '@modelcontextprotocol/client';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import type { HttpResponse } from './http-endpoint';
import { readMessages, readText } from './read-messages';

const ABOUT_SESSION = /session|not initiali[sz]ed/i;

export const sessionLost = (): UpstreamError => new UpstreamError('It no longer knows the session.', 'session_lost');

export const blamesSession = (text: string): boolean => ABOUT_SESSION.test(text);

export const isSessionError = (message: JSONRPCMessage): boolean =>
  'error' in message && blamesSession(JSON.stringify(message.error));

/**
 * A tool may fail with the same words about a session of its own, such as a browser's, and must not then run twice.
 * So the server is asked something harmless, which it refuses only if the session is really gone.
 */
export async function hasLostSession(post: (probe: JSONRPCRequest) => Promise<HttpResponse>): Promise<boolean> {
  let isLost = false;
  try {
    const response = await post({ jsonrpc: '2.0', id: randomUUID(), method: 'tools/list' });
    if (response.statusCode >= 300) return blamesSession(await readText(response.body)) || response.statusCode === 404;
    await readMessages(response, {}, (message) => {
      isLost = isSessionError(message);
      if (!('method' in message)) response.body.destroy();
    });
  } catch {
    // Ending the stream early throws too, and a probe that fails proves nothing.
  }
  return isLost;
}
