import { isJsonContentType, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import type { Dispatcher } from 'undici';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { conceal } from './conceal';
import type { HttpResponse } from './http-endpoint';

export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

/** Where a broken event stream can be picked up again. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

type Body = Dispatcher.ResponseData['body'];

const tooLarge = (): UpstreamError =>
  new UpstreamError(`Its answer is larger than ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB.`, 'unknown');

export async function readText(body: Body | ReadableStream): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The SDK validates each message; this only has to find them. */
function parseMessages(text: string): JSONRPCMessage[] {
  try {
    return [JSON.parse(text) as JSONRPCMessage]
      .flat()
      .filter((message) => typeof message === 'object' && message !== null);
  } catch {
    throw new UpstreamError('Its answer is not valid JSON.', 'unknown');
  }
}

async function readEvents(
  body: Body,
  position: StreamPosition,
  deliver: (message: JSONRPCMessage) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let pendingBytes = 0;
  const parser = createParser({
    onRetry: (retryMs) => (position.retryMs = retryMs),
    onEvent({ id, event = 'message', data }) {
      pendingBytes = 0;
      if (id) position.lastEventId = id;
      if (data && event === 'message') parseMessages(data).forEach(deliver);
    },
  });
  for await (const chunk of body as AsyncIterable<Buffer>) {
    pendingBytes += chunk.length;
    if (pendingBytes > MAX_MESSAGE_BYTES) throw tooLarge();
    parser.feed(decoder.decode(chunk, { stream: true }));
  }
}

export async function readMessages(
  { headers, body, sent }: HttpResponse,
  position: StreamPosition,
  receive: (message: JSONRPCMessage) => void,
): Promise<void> {
  const deliver = (message: JSONRPCMessage): void => receive(conceal(message, sent));
  const type = String(headers['content-type'] ?? 'no content type');
  if (type.startsWith('text/event-stream')) return readEvents(body, position, deliver);
  if (isJsonContentType(type)) return parseMessages(await readText(body)).forEach(deliver);
  await body.dump();
  throw new UpstreamError(`It answered with ${type.slice(0, 60)}, so this is not an MCP endpoint.`, 'unknown');
}
