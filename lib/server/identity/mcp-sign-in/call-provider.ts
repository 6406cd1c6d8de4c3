import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import type { Runtime } from '@/lib/server/decision/runtime';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import { providerOf } from './provider';

export type WholeReply = Required<Pick<Reply, 'status' | 'headers'>> & { body?: string };

/** The library wants Node's own request and response, which a route does not have under every front. */
export async function callProvider(runtime: Runtime, request: Incoming, params: URLSearchParams): Promise<WholeReply> {
  const { host, protocol } = new URL(runtime.env.publicUrl);
  const isForm = request.method === 'POST';
  const form = isForm ? params.toString() : '';
  const incoming = Object.assign(new IncomingMessage(new Socket()), {
    method: isForm ? 'POST' : 'GET',
    url: isForm ? request.path : `${request.path}?${params}`,
    complete: true,
    headers: {
      host,
      'x-forwarded-proto': protocol.slice(0, -1),
      cookie: request.header('cookie'),
      accept: isForm ? 'application/json' : 'text/html',
      ...(isForm && { 'content-type': 'application/x-www-form-urlencoded', 'content-length': String(form.length) }),
    },
  });
  incoming.push(form);
  incoming.push(null);
  let body: string | undefined;
  const response = Object.assign(new ServerResponse(incoming), { end: (text?: string) => void (body = text) });
  await (await providerOf(runtime)).callback()(incoming, response);
  response.removeHeader('content-length');
  return { status: response.statusCode, headers: { ...response.getHeaders() } as WholeReply['headers'], body };
}
