import {
  type LoggingLevel,
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
  type Result,
  SdkHttpError,
} from '@modelcontextprotocol/client';
import type { McpInspection, McpListing } from '@/lib/contracts/mcp-gateway';
import { toUpstreamError, UpstreamError } from '@/lib/server/platform/outbound/upstream-error';
import type { Ask, Listener } from './caller';
import { Connection, type ConnectionOptions, type UpstreamRequest } from './connection';
import { type ListMethod, listPages } from './list-pages';
import { asNotRun, type NotConnected } from './not-connected';
import { Subscriptions } from './subscriptions';

const CHECK_EVERY_MS = 60_000;
const SETTING_TIMEOUT_MS = 10_000;

/** Compares what a server lists with its pins, withdrawing what changed. */
type Inspect = (listing: McpListing) => Promise<McpInspection>;

/** A client's way to one server. It connects on first use and again after the server restarts. */
export class Link {
  readonly listeners = new Set<Listener>();
  isDisposed = false;
  /** The names in the last tool list that was inspected. */
  listed = new Set<unknown>();
  /** The hashes of the valid tools among them. */
  hashes = new Map<string, string>();
  /** Why the last attempt to connect failed, if it did. */
  openFailure?: string;
  private readonly subscriptions = new Subscriptions();
  private current?: Promise<Connection>;
  private connected?: Connection;
  private checking?: Promise<unknown>;
  private logLevel?: LoggingLevel;

  constructor(private readonly options: ConnectionOptions) {}

  /** Reads the whole tool list and has it inspected. */
  async listTools<T>(inspect: (listing: McpListing) => Promise<T>): Promise<T> {
    const { connection, tools, startedAt } = await this.read(async (connection) => {
      return { connection, startedAt: Date.now(), tools: await listPages(connection, 'tools/list') };
    });
    const { client } = connection;
    const inspected = await inspect({
      tools,
      server_version: client.getServerVersion()?.version.slice(0, 100),
      protocol_version: client.getNegotiatedProtocolVersion(),
    });
    connection.checkedAt = startedAt;
    this.listed = new Set(tools.map((tool) => (tool as { name?: unknown } | null)?.name));
    return inspected;
  }

  /** The same, for a client that goes on to call them. */
  async inspectTools(inspect: Inspect): Promise<McpInspection & Pick<McpListing, 'tools'>> {
    return this.listTools(async (listing) => {
      const inspection = await inspect(listing);
      this.hashes = new Map(inspection.hashes);
      return { ...inspection, tools: listing.tools };
    });
  }

  /** Makes sure that the tool list was inspected lately, and since the last restart or announced change. */
  async check(inspect: Inspect, maxAgeMs = CHECK_EVERY_MS): Promise<void> {
    if (this.connected && Date.now() - this.connected.checkedAt < maxAgeMs) return;
    await (this.checking ??= this.inspectTools(inspect).finally(() => (this.checking = undefined)));
  }

  /** Why the link's person cannot use it now. What their last grant opened is closed. */
  async missingGrant(): Promise<NotConnected | undefined> {
    const missing = await this.options.missingGrant?.();
    if (missing && this.connected) void this.close();
    return missing;
  }

  list(method: ListMethod): Promise<unknown[]> {
    return this.read((connection) => listPages(connection, method));
  }

  /** Sends a request once. Throws the server's own ProtocolError, or an UpstreamError that says whether it may have run. */
  request(request: UpstreamRequest): Promise<Result> {
    return this.use((connection) => connection.request(request));
  }

  /** For requests that change nothing, and so may be repeated on a new connection. */
  async read<T>(run: (connection: Connection) => Promise<T>): Promise<T> {
    const wasConnected = this.connected !== undefined;
    try {
      return await this.use(run);
    } catch (error) {
      if (!wasConnected || !(error instanceof UpstreamError) || this.connected) throw error;
      return this.use(run);
    }
  }

  async setLogLevel(level: LoggingLevel): Promise<void> {
    this.logLevel = level;
    if (this.connected) await this.applyLogLevel(this.connected);
  }

  announceRootsChange(): void {
    this.connected?.client.sendRootsListChanged().catch(() => undefined);
  }

  subscribe(uri: string): Promise<void> {
    return this.read((connection) => this.subscriptions.add(connection, uri));
  }

  unsubscribe(uri: string): Promise<void> {
    return this.read((connection) => this.subscriptions.remove(connection, uri));
  }

  /** Closes for good. A call that was waiting for approval may still use it, and then closes it again. */
  dispose(): Promise<void> {
    this.isDisposed = true;
    return this.close();
  }

  private async close(): Promise<void> {
    const { current } = this;
    this.current = this.connected = undefined;
    await current?.then(
      (connection) => connection.retire(),
      () => undefined,
    );
  }

  private async use<T>(run: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = this.connected ?? (await (this.current ??= this.connect()));
    try {
      return await run(connection);
    } catch (error) {
      if (error instanceof ProtocolError) throw error;
      const failure = toUpstreamError(error);
      // A timeout, a cancellation or a busy server says nothing about the session, whose state the client may rely on.
      const isBusy = error instanceof SdkHttpError && (error.status === 429 || error.status >= 500);
      const isSound = isBusy || (error instanceof UpstreamError && error.fate === 'unknown');
      // It may be restarting, with other tools.
      if (isBusy) connection.checkedAt = 0;
      if (!isSound && this.connected === connection) void this.close();
      throw failure;
    } finally {
      if (this.isDisposed) void this.close();
    }
  }

  private async connect(): Promise<Connection> {
    const connection = new Connection(this.options, {
      notify: (note) => this.notify(note),
      ask: (requests) => this.ask(requests),
    });
    try {
      await connection.open();
    } catch (error) {
      this.current = undefined;
      void connection.retire();
      const told = this.options.onOpenFailure?.(error);
      const failure = told === undefined ? asNotRun(error) : new UpstreamError(told, 'not_run');
      this.openFailure = failure.message;
      throw failure;
    }
    this.openFailure = undefined;
    connection.client.onclose = () => {
      if (this.connected === connection) this.current = this.connected = undefined;
    };
    await this.applyLogLevel(connection);
    this.subscriptions.renew(connection);
    if (this.current) this.connected = connection;
    return connection;
  }

  private async applyLogLevel(connection: Connection): Promise<void> {
    if (!this.logLevel || connection.isModern || !connection.client.getServerCapabilities()?.logging) return;
    const request = { method: 'logging/setLevel', params: { level: this.logLevel }, timeoutMs: SETTING_TIMEOUT_MS };
    // Logging is advisory: a server that refuses the level is still usable.
    await connection.request(request).catch(() => undefined);
  }

  private notify(notification: Notification): void {
    for (const listener of this.listeners) listener.notify(notification);
  }

  private readonly ask: Ask = (requests) => {
    const ask = this.options.isExclusive ? [...this.listeners].find((listener) => listener.ask)?.ask : undefined;
    if (!ask)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidRequest,
        'The client can be asked only during one of its calls.',
      );
    return ask(requests);
  };
}
