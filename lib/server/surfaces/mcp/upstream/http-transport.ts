import { setTimeout as sleep } from 'node:timers/promises';
import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { tagWithCall } from './call-tag';
import type { HttpEndpoint, HttpResponse } from './http-endpoint';
import { blamesSession, hasLostSession, isSessionError, sessionLost } from './lost-session';
import { readMessages, readText, type StreamPosition } from './read-messages';

const SHORT_REQUEST_MS = 10_000;
const LINGER_MS = 1000;
const DEFAULT_RETRY_MS = 1000;
const MIN_RETRY_MS = 100;
export const POST_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

/** 2026-07-28 repeats a request's method and target in headers, in Base64 unless plain ASCII. */
function routingHeaders({ method, params }: JSONRPCRequest): Record<string, string> {
  const version = params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (typeof version !== 'string') return {};
  const headers = { 'mcp-protocol-version': version, 'mcp-method': method };
  const name = method === 'resources/read' ? params?.uri : params?.name;
  if (typeof name !== 'string') return headers;
  const isPlain = /^[!-~]+$/.test(name) && !name.startsWith('=?');
  return { ...headers, 'mcp-name': isPlain ? name : `=?base64?${Buffer.from(name).toString('base64')}?=` };
}

const pause = ({ retryMs = DEFAULT_RETRY_MS }: StreamPosition, signal: AbortSignal): Promise<void> =>
  sleep(Math.max(retryMs, MIN_RETRY_MS), undefined, { signal });

/**
 * Streamable HTTP for the SDK's client. Unlike the SDK's own transport it says which call a server's message belongs
 * to, fails a call as soon as its stream is lost, bounds what it reads, and needs no web streams.
 */
export class UpstreamHttpTransport implements Transport {
  readonly hasPerRequestStream = true;
  sessionId?: string;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;

  private readonly sessionHeaders: Record<string, string> = {};
  private readonly pendingReplys = new Map<RequestId, AbortController>();
  private readonly closing = new AbortController();

  constructor(private readonly endpoint: HttpEndpoint) {}

  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.sessionHeaders['mcp-protocol-version'] = version;
  }

  async send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    if ('method' in message && 'id' in message) return this.pendingReply(message, options);
    const method = 'method' in message ? message.method : undefined;
    try {
      await (await this.post(message, {}, AbortSignal.timeout(SHORT_REQUEST_MS))).body.dump();
    } finally {
      if (method === 'notifications/cancelled' && 'params' in message) {
        this.pendingReplys.get(message.params?.requestId as RequestId)?.abort();
      }
    }
    if (method === 'notifications/initialized')
      this.followStandingStream().catch((error: Error) => this.onerror?.(error));
  }

  async close(): Promise<void> {
    if (this.closing.signal.aborted) return;
    this.closing.abort();
    for (const pendingReply of this.pendingReplys.values()) pendingReply.abort();
    this.onclose?.();
    if (!this.sessionId) return;
    // A courtesy that lets the server free the session; nobody waits for it.
    this.endpoint({ method: 'DELETE', headers: this.sessionHeaders, signal: AbortSignal.timeout(SHORT_REQUEST_MS) })
      .then(({ body }) => body.dump())
      .catch(() => undefined);
  }

  private async pendingReply(request: JSONRPCRequest, options: TransportSendOptions): Promise<void> {
    const pendingReply = new AbortController();
    const abort = (): void => pendingReply.abort();
    const position: StreamPosition = {};
    let linger: NodeJS.Timeout | undefined;
    let doubted: JSONRPCMessage | undefined;
    const deliver = (message: JSONRPCMessage): void => {
      // Such an error often has no id, or one of the server's own making.
      if (this.sessionId && isSessionError(message)) doubted = message;
      // A server should end the stream after its answer; one that does not may not keep the socket.
      if (doubted || (!('method' in message) && message.id === request.id)) linger ??= setTimeout(abort, LINGER_MS);
      if (message !== doubted) this.onmessage?.(tagWithCall(message, options.relatedRequestId));
    };
    const read = async (response: HttpResponse): Promise<void> => {
      await readMessages(response, position, deliver).catch((error: unknown) => doubted ?? Promise.reject(error));
      if (!doubted) return;
      if (await this.hasLostSession()) throw sessionLost();
      this.onmessage?.({ ...doubted, id: request.id } as JSONRPCMessage);
    };
    this.pendingReplys.set(request.id, pendingReply);
    options.requestSignal?.addEventListener('abort', abort);
    try {
      let response = await this.post(request, { ...options.headers, ...routingHeaders(request) }, pendingReply.signal);
      if (request.method === 'initialize') this.adoptSession(response);
      await read(response);
      // A server may end the stream early on purpose. Resuming asks for the rest; it never repeats the request.
      while (!linger && position.lastEventId) {
        await pause(position, pendingReply.signal);
        response = await this.get(position, pendingReply.signal);
        if (response.statusCode !== 200) break;
        await read(response);
      }
      if (linger) return;
      await response.body.dump();
      throw new UpstreamError('It ended the stream without an answer.', 'unknown');
    } finally {
      clearTimeout(linger);
      this.pendingReplys.delete(request.id);
    }
  }

  private hasLostSession(): Promise<boolean> {
    const headers = { ...POST_HEADERS, ...this.sessionHeaders };
    const signal = AbortSignal.timeout(SHORT_REQUEST_MS);
    return hasLostSession((probe) => this.endpoint({ method: 'POST', headers, body: JSON.stringify(probe), signal }));
  }

  private adoptSession({ headers }: HttpResponse): void {
    const sessionId = headers['mcp-session-id'];
    if (typeof sessionId === 'string') this.sessionId = this.sessionHeaders['mcp-session-id'] = sessionId;
  }

  private async post(
    message: JSONRPCMessage,
    extra: Record<string, string>,
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    const headers: Record<string, string> = { ...POST_HEADERS, ...this.sessionHeaders, ...extra };
    const response = await this.endpoint({ method: 'POST', headers, body: JSON.stringify(message), signal });
    const { statusCode: status } = response;
    if (status < 300) return response;
    // In 2026-07-28 an MCP error may come with one of these statuses.
    const isModernCall = headers['mcp-method'] !== undefined && headers['mcp-method'] !== 'server/discover';
    if (isModernCall && status === 400 && !this.sessionId && response.headers['content-type']?.includes('json'))
      return response;
    const text = await readText(response.body);
    const isSuspect = this.sessionId && (status === 404 || blamesSession(text));
    if (isSuspect && (status === 400 || status === 404 || (await this.hasLostSession()))) throw sessionLost();
    const data = { status, text, location: response.headers.location };
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `HTTP ${status}`, data);
  }

  private get({ lastEventId }: StreamPosition, signal: AbortSignal): Promise<HttpResponse> {
    const headers = {
      ...this.sessionHeaders,
      accept: 'text/event-stream',
      ...(lastEventId && { 'last-event-id': lastEventId }),
    };
    return this.endpoint({ method: 'GET', headers, signal });
  }

  /** The stream on which a 2025 server sends what belongs to no call. A server need not offer one. */
  private async followStandingStream(): Promise<void> {
    const { signal } = this.closing;
    const position: StreamPosition = {};
    for (;;) {
      const response = await this.get(position, signal);
      if (response.statusCode !== 200) return void (await response.body.dump());
      await readMessages(response, position, (message) => this.onmessage?.(tagWithCall(message, undefined)));
      await pause(position, signal);
    }
  }
}
