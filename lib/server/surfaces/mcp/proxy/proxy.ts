import type { LoggingLevel, Tool } from '@modelcontextprotocol/server';
import type { CallContext, ResultRequest } from '@/lib/contracts/decisions';
import type {
  McpAdmission,
  McpInspection,
  McpListing,
  McpOffer,
  McpOfferRequest,
  McpUse,
} from '@/lib/contracts/mcp-gateway';
import type { HoldStatus } from '@/lib/server/decision/gateway/hold';
import type { Features } from '../upstream/features';
import type { Link } from '../upstream/link';

interface PolledStatus extends HoldStatus {
  /** Sluice is shutting down, so there is no point in asking again. */
  isLast?: boolean;
}

/** The firewall, for one key and one server: in this process for the gateway, over HTTP for `sluice mcp wrap`. */
export interface Gate {
  inspect(listing: McpListing): Promise<McpInspection>;
  offer(request: McpOfferRequest): Promise<McpOffer>;
  /** `traceparent` is the client's, for a gate that is not in its request's process. */
  admit(use: McpUse & { traceparent?: unknown }): Promise<McpAdmission>;
  waitForApproval(id: string, waitMs: number, signal: AbortSignal): Promise<PolledStatus>;
  replyToApprover(id: string, message: string): Promise<unknown>;
  /** Never rejects: the call has run, and withholding its result would invite a second run. */
  report(result: ResultRequest): Promise<void>;
}

export interface Source {
  name: string;
  link: Link;
  gate: Gate;
  /** What Sluice itself may ask of the client. */
  features?: Features;
}

/** What it takes for several servers to share an endpoint. */
interface Joined {
  nameTools(server: Source, tools: Tool[]): Promise<Tool[]>;
  locateTool(name: string): [server: string, tool: string];
  /** Logs a call to a name that belongs to no server. */
  logUnknown(name: string, context: CallContext): Promise<void>;
}

/** Everything that answering one request takes. */
export interface Proxy {
  /** Absent where the endpoint has one server, whose own names are used. */
  joined?: Joined;
  /** Who may continue a call that stopped to ask for input. */
  owner: string;
  context: CallContext;
  session: { runId?: string; logLevel?: LoggingLevel };
  sources(): Source[];
  source(name: string): Source | undefined;
  /** By its public name. */
  pinnedTool(name: string): Tool | undefined;
  /** The sentence that a client is given for a failure of the firewall itself. */
  explain(error: unknown): string;
}

export function promptName(proxy: Proxy, source: Source, name: string): string {
  return proxy.joined ? `${source.name}.${name}` : name;
}

/** A server's name has no dot; a tool's may have many. */
export function splitName(joined: string): [server: string, name: string] {
  const dot = joined.indexOf('.');
  return [joined.slice(0, Math.max(dot, 0)), joined.slice(dot + 1)];
}

/** Whose tool or prompt a client means, and what that server calls it. */
export function resolveName(
  proxy: Proxy,
  kind: 'tool' | 'prompt',
  given: string,
): { source: Source; name: string } | undefined {
  const { joined } = proxy;
  const [server, name] = !joined ? ['', given] : kind === 'tool' ? joined.locateTool(given) : splitName(given);
  const source = joined ? proxy.source(server) : proxy.sources()[0];
  return source && { source, name };
}
