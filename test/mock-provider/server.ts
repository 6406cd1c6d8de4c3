import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type MockTurn, type ProtocolName, type Rendered, renderTurn } from './replies';

export interface MockRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** Tells one connection from another. */
  port: number | undefined;
  /** Undefined for a route that is not a conversation. */
  protocol: ProtocolName | undefined;
  /** Empty unless it is JSON. */
  body: any;
  bytes: Buffer;
  /** Settles when the connection is closed or the reply is complete. */
  closed(): Promise<unknown>;
}

export interface MockAnswer extends MockTurn {
  /** Sent in place of a model's turn; text and bytes go as they are. */
  raw?: { status?: number; headers?: Record<string, string>; body: unknown };
  /** Stops a stream before the first frame that holds `before`, or at its end, until `until` settles. On 'drop' it is cut. */
  pause?: { before?: string; until: Promise<unknown> };
  /** Hears the ids that the reply was given. */
  onRendered?(reply: Rendered): void;
}

export type Script = (request: MockRequest) => MockAnswer | Promise<MockAnswer>;

const PROTOCOLS: Record<string, ProtocolName> = {
  '/v1/chat/completions': 'chat',
  '/v1/responses': 'responses',
  '/v1/messages': 'messages',
};

function sendWhole(res: ServerResponse, { status = 200, headers, body }: NonNullable<MockAnswer['raw']>): void {
  const content = typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body);
  res
    .writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(content), ...headers })
    .end(content);
}

async function sendStream(res: ServerResponse, frames: string[], pause: MockAnswer['pause']): Promise<void> {
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  if (pause) {
    const { before } = pause;
    const early = frames.splice(0, before ? frames.findIndex((frame) => frame.includes(before)) : Infinity);
    await new Promise((resolve) => res.write(early.join(''), resolve));
    if ((await pause.until) === 'drop') return void res.destroy();
  }
  for (const frame of frames) res.write(frame);
  res.end();
}

async function answer(script: Script, request: MockRequest, res: ServerResponse): Promise<void> {
  const { raw, pause, onRendered, ...turn } = await script(request);
  if (raw || !request.protocol)
    return sendWhole(res, raw ?? { status: 404, body: { error: { message: 'No such route.' } } });
  const reply = renderTurn(request.protocol, turn, request.body);
  onRendered?.(reply);
  if (request.body.stream) return sendStream(res, reply.frames(), pause);
  sendWhole(res, { body: reply.body });
}

/** A model provider on loopback that speaks all three protocols and says what the script tells it to. */
export async function startMockProvider(script: Script, port = 0): Promise<{ url: string; close(): void }> {
  const server = createServer((req, res) => {
    const chunks: Buffer[] = [];
    req.on('data', (chunk: Buffer) => chunks.push(chunk));
    req.on('end', () => {
      const { url: path = '', headers } = req;
      const bytes = Buffer.concat(chunks);
      const body: unknown = headers['content-type']?.includes('json') ? JSON.parse(bytes.toString()) : {};
      const closed = async (): Promise<unknown> => res.closed || once(res, 'close');
      void answer(
        script,
        {
          path,
          headers,
          port: req.socket.remotePort,
          protocol: PROTOCOLS[path.split('?')[0] ?? ''],
          body,
          bytes,
          closed,
        },
        res,
      );
    });
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
