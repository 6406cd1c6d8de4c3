import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import {
  type McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import type { McpLocalServer } from '@/lib/contracts/mcp-gateway';
import { createProxyServer } from '@/lib/server/surfaces/mcp/proxy/create-server';
import { announceChange, listenerOf } from '@/lib/server/surfaces/mcp/proxy/listener';
import type { Gate, Proxy, Source } from '@/lib/server/surfaces/mcp/proxy/proxy';
import { Refusal } from '@/lib/server/surfaces/mcp/proxy/refusal';
import { featuresIn } from '@/lib/server/surfaces/mcp/proxy/request-meta';
import type { Listener } from '@/lib/server/surfaces/mcp/upstream/caller';
import { allowedFeatures, type Features, featuresOf } from '@/lib/server/surfaces/mcp/upstream/features';
import { Link } from '@/lib/server/surfaces/mcp/upstream/link';
import { MAX_MESSAGE_BYTES } from '@/lib/server/surfaces/mcp/upstream/read-messages';
import { describeStartFailure } from './child';

interface Options {
  name: string;
  runId: string;
  child: StdioServerParameters;
  gate: Gate;
  warn(message: string): void;
}

/** The wrapped server and its one client. The child starts with the first request, and again after it exits. */
export class LocalServer {
  private link?: Link;
  private listener?: Listener;
  private readonly definitions = new Map<string, Tool>();
  private readonly session: Proxy['session'] = {};
  private readonly gate: Gate;

  constructor(
    private readonly options: Options,
    private settings: McpLocalServer,
  ) {
    const { gate } = options;
    this.gate = {
      ...gate,
      // A child that never started has no pins, so it would pass for a server with no tools.
      offer: async (request) => {
        const offer = await gate.offer(request);
        const failure = this.link?.openFailure;
        if (failure && request.kind === 'tool' && offer.tools.length === 0)
          throw new ProtocolError(ProtocolErrorCode.InternalError, failure);
        return offer;
      },
      admit: async (use) => {
        const admission = await gate.admit(use);
        const failure = this.link?.openFailure;
        if (failure && admission.outcome === 'unknown') throw new Refusal(failure, { outcome: 'failed' });
        if (admission.outcome === 'allowed' && admission.definition)
          this.definitions.set(use.name, admission.definition as Tool);
        return admission;
      },
    };
  }

  /** What the client talks to. The SDK asks for a second one if the client probes for the newer era first. */
  createServer(): McpServer {
    const { allow_resources: resources, allow_prompts: prompts } = this.settings;
    const product = createProxyServer({ resources, prompts }, (ctx: ServerContext) =>
      this.proxy(
        ctx.mcpReq.envelope ? featuresIn(ctx.mcpReq.envelope) : featuresOf(product.server.getClientCapabilities()),
      ),
    );
    product.server.setNotificationHandler('notifications/roots/list_changed', () => this.link?.announceRootsChange());
    this.listener = listenerOf(product.server);
    return product;
  }

  /** Has the server's tools inspected, with no client, and gives their number. */
  sendForReview(): Promise<number> {
    return this.linkFor(allowedFeatures(this.settings)).listTools(async (listing) => {
      await this.gate.inspect(listing);
      return listing.tools.length;
    });
  }

  update(settings: McpLocalServer): void {
    const before = this.settings;
    this.settings = settings;
    // What a server may ask was agreed in its handshake, so a change takes a new one.
    if (allowedFeatures(settings) !== allowedFeatures(before)) void this.stop();
    if (settings.revision !== before.revision && this.listener) announceChange(this.listener);
  }

  async stop(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    await link?.dispose();
  }

  private linkFor(wanted: Features): Link {
    if (this.link) return this.link;
    const { child, warn } = this.options;
    const openTransport = (): StdioClientTransport => {
      const transport = new StdioClientTransport({ ...child, maxBufferSize: MAX_MESSAGE_BYTES });
      transport.onerror = (error: NodeJS.ErrnoException) => {
        // A failed start is reported below, in plainer words.
        if (!error.syscall?.startsWith('spawn')) warn(`${child.command}: ${error.message}`);
      };
      return transport;
    };
    this.link = new Link({
      openTransport,
      features: wanted & allowedFeatures(this.settings),
      isExclusive: true,
      isChild: true,
      onOpenFailure(error) {
        const failure = describeStartFailure(child.command, error);
        warn(failure);
        return failure;
      },
    });
    if (this.listener) this.link.listeners.add(this.listener);
    return this.link;
  }

  private proxy(features: Features): Proxy {
    const { name, runId } = this.options;
    const source: Source = { name, link: this.linkFor(features), gate: this.gate };
    return {
      owner: runId,
      context: { run_id: runId },
      session: this.session,
      sources: () => [source],
      source: () => source,
      pinnedTool: (tool) => this.definitions.get(tool),
      explain: (error) => `Sluice gave no verdict, so nothing ran. ${(error as Error).message}`,
    };
  }
}
