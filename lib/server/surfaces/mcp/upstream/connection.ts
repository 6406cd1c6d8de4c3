import {
  type CallToolRequestParams,
  Client,
  type InputRequest,
  type InputRequests,
  isInputRequiredResult,
  LOG_LEVEL_META_KEY,
  type LoggingMessageNotificationParams,
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
  type RequestOptions,
  type Result,
  SdkError,
  SdkErrorCode,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { toUpstreamError, UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import { SLUICE_INFO } from '../identity';
import { untag } from './call-tag';
import type { Ask, Caller, Listener } from './caller';
import { Deadline } from './deadline';
import { capabilitiesOf, type Features, permitsRequest } from './features';
import type { NotConnected } from './not-connected';

const HANDSHAKE_TIMEOUT_MS = 10_000;
// A launcher such as npx may have to download the server first.
const CHILD_START_TIMEOUT_MS = 120_000;
const MAX_INPUT_ROUNDS = 10;
// Deadline decides when a call has taken too long, so the SDK's own timer is set out of reach.
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const anyResult = z.looseObject({});

export interface ConnectionOptions {
  openTransport(): Transport;
  features: Features;
  /** One client alone uses the connection, so a message that names no call can only be for that client. */
  isExclusive: boolean;
  /** A process that Sluice's wrapper starts, as opposed to a server reached over HTTP. */
  isChild?: boolean;
  /** Hears why a connection could not be opened, and puts that in a sentence. */
  onOpenFailure?(error: unknown): string;
  /** For a server that each person signs in to. */
  missingGrant?(): Promise<NotConnected | undefined>;
}

export interface UpstreamRequest {
  method: string;
  params?: Record<string, unknown>;
  timeoutMs: number;
  caller?: Caller;
  /** The pinned definition, from which a call's Mcp-Param headers are derived. */
  tool?: Tool;
}

interface Call {
  caller?: Caller;
  deadline: Deadline;
}

/** One handshake with a server, in whichever era it speaks, and the requests under way on it. */
export class Connection {
  readonly client: Client;
  /** When the tool list was last compared with its pins; 0 if that is due. */
  checkedAt = 0;
  private readonly calls = new Map<unknown, Call>();
  private lastCall = 0;
  private readonly onIdle: (() => void)[] = [];

  constructor(
    private readonly options: ConnectionOptions,
    private readonly listener: Required<Listener>,
  ) {
    this.client = new Client(SLUICE_INFO, {
      capabilities: capabilitiesOf(options.features),
      inputRequired: { autoFulfill: false },
    });
    this.client.fallbackRequestHandler = (request) => this.answer(request.method, request.params);
    this.client.fallbackNotificationHandler = async (notification) => this.pass(notification);
  }

  get isModern(): boolean {
    return this.client.getProtocolEra() === 'modern';
  }

  async open(): Promise<void> {
    const connect = (mode: 'auto' | 'legacy', timeout: number): Promise<void> => {
      this.client.setVersionNegotiation({ mode });
      return this.client.connect(this.options.openTransport(), { timeout });
    };
    if (!this.options.isChild) {
      return connect('auto', HANDSHAKE_TIMEOUT_MS).catch((error: unknown) => {
        // Some 2025 servers meet the probe, a method that they do not know, with a 500 or with no proper answer.
        const isProbe = error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed;
        if (!isProbe || toUpstreamError(error).fate !== 'unknown') throw error;
        return connect('legacy', HANDSHAKE_TIMEOUT_MS);
      });
    }
    // Probing a child for its era means starting it twice, so the handshake that nearly all accept comes first.
    try {
      await connect('legacy', CHILD_START_TIMEOUT_MS);
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      await new Promise<void>((resolve) => (this.client.transport ? (this.client.onclose = resolve) : resolve()));
      await connect('auto', CHILD_START_TIMEOUT_MS);
    }
  }

  /** Closes once the requests under way have ended. */
  async retire(): Promise<void> {
    if (this.calls.size > 0) await new Promise<void>((resolve) => this.onIdle.push(resolve));
    await this.client.close().catch(() => undefined);
  }

  async request(request: UpstreamRequest): Promise<Result> {
    const id = ++this.lastCall;
    const call = { caller: request.caller, deadline: new Deadline(request.timeoutMs, request.caller?.signal) };
    this.calls.set(id, call);
    try {
      return await this.runRounds(id, call, request);
    } catch (error) {
      throw call.deadline.signal.aborted ? call.deadline.signal.reason : error;
    } finally {
      call.deadline.end();
      this.calls.delete(id);
      if (this.calls.size === 0) for (const resolve of this.onIdle.splice(0)) resolve();
    }
  }

  private async runRounds(id: number, call: Call, request: UpstreamRequest): Promise<Result> {
    const { caller } = request;
    const options: RequestOptions = {
      relatedRequestId: id,
      signal: call.deadline.signal,
      timeout: NO_TIMEOUT_MS,
      onprogress:
        caller?.progress && ((progress) => caller.progress?.(untag(progress as Result).params as typeof progress)),
      allowInputRequired: true,
    };
    let retry: Record<string, unknown> = this.isModern ? { inputResponses: caller?.inputResponses } : {};
    for (let round = 0; round < MAX_INPUT_ROUNDS; round++) {
      const result = await this.send(request, retry, options);
      if (!isInputRequiredResult(result)) return result;
      const { inputRequests = {}, requestState } = result;
      const isAsking = Object.keys(inputRequests).length > 0;
      retry = { requestState, inputResponses: isAsking ? await this.askerFor(call)(inputRequests) : undefined };
    }
    throw new UpstreamError(`It still asked for input after ${MAX_INPUT_ROUNDS} rounds.`, 'unknown');
  }

  private send(
    { method, params, caller, tool }: UpstreamRequest,
    retry: object,
    options: RequestOptions,
  ): Promise<Result> {
    const level = this.isModern ? caller?.logLevel : undefined;
    const sent = {
      ...params,
      ...retry,
      ...(level && { _meta: { ...(params?._meta as object), [LOG_LEVEL_META_KEY]: level } }),
    };
    if (!tool) return this.client.request({ method, params: sent }, anyResult, options);
    // Without the output schema the SDK compiles nothing of the server's; the client checks results against its own copy.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema };
    return this.client.callTool(sent as CallToolRequestParams, { ...options, toolDefinition });
  }

  private callFor(tag: unknown): Call | undefined {
    if (tag !== undefined || !this.options.isExclusive) return this.calls.get(tag);
    return [...this.calls.values()].findLast((call) => call.caller);
  }

  private askerFor(call: Call | undefined): Ask {
    return (requests: InputRequests) => {
      const refused = Object.values(requests).find(
        ({ method, params }) => !permitsRequest(this.options.features, method, params),
      );
      if (refused)
        throw new ProtocolError(
          ProtocolErrorCode.MethodNotFound,
          `This server may not send ${refused.method} to this client.`,
        );
      const caller = call?.caller;
      return caller ? call.deadline.whilePaused(() => caller.ask(requests)) : this.listener.ask(requests);
    };
  }

  private async answer(method: string, tagged: Result | undefined): Promise<Result> {
    const { call, params } = untag(tagged);
    const responses = await this.askerFor(this.callFor(call))({ request: { method, params } as InputRequest });
    return responses.request as Result;
  }

  private pass(notification: Notification): void {
    const { call, params } = untag(notification.params);
    if (notification.method === 'notifications/tools/list_changed') this.checkedAt = 0;
    const caller = notification.method === 'notifications/message' ? this.callFor(call)?.caller : undefined;
    if (caller) caller.log(params as LoggingMessageNotificationParams);
    else this.listener.notify({ method: notification.method, params });
  }
}
