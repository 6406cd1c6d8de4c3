import type { Runtime } from '@/lib/server/decision/runtime';
import { type Attempt, post } from '@/lib/server/platform/outbound/post';
import { PROTOCOLS } from './protocols';
import type { StoredStream } from './stored';
import { openTarget } from './target';
import type { Item, Wire } from './wire';

export interface Outcome extends Attempt {
  /** The request was accepted, but for some of its events. OTLP forbids sending it again. */
  warning?: string;
}

function warningIn(wire: Wire, answer: Uint8Array | undefined, sent: number): string | undefined {
  try {
    const rejected = answer?.length ? wire.rejectedIn?.(answer) : 0;
    return rejected ? `The receiver dropped ${rejected} of ${sent} events. Its own log says why.` : undefined;
  } catch {
    // The status has already said that they were accepted.
    return undefined;
  }
}

export async function send(runtime: Runtime, stream: StoredStream, items: Item[]): Promise<Outcome> {
  const { scheme, defaultPath, encode } = PROTOCOLS[stream.type];
  const target = openTarget(runtime, stream);
  const url = new URL(target.url);
  if (url.pathname === '/') url.pathname = defaultPath;
  const wire = await encode(items, stream);
  const headers = {
    'content-type': wire.contentType,
    ...(target.token && { authorization: `${scheme} ${target.token}` }),
    ...target.headers,
  };
  const attempt = await post(runtime, url, headers, wire.body);
  if (attempt.status === 401 || attempt.status === 403)
    return { ...attempt, error: `${attempt.error} Check the token and the headers.` };
  return attempt.error ? attempt : { ...attempt, warning: warningIn(wire, attempt.answer, items.length) };
}
