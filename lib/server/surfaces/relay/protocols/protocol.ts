import type { Family } from '@/lib/engine/tools/catalog/family';
import type { Failure } from './failure';
import type { Json } from './json';
import type { Extras, Usage } from './usage';

/** A tool that a request offers to the model. */
export interface Offer {
  name: string;
  /** The namespace or hosted MCP server that holds the tool. */
  group?: string;
  description?: string;
  input_schema?: Json;
  /** The provider runs it, so the request is the only place to stop it. */
  provider_run?: boolean;
  destination?: string;
}

export interface OfferFilter {
  /** False for a key in observe mode, whose requests must work as they did without the relay. */
  enforcing: boolean;
  keep(offer: Offer): boolean;
  /** Told of anything that could run a tool out of sight. Throws, unless the key only observes. */
  uninspectable(what: string): void;
}

/** Content from outside the conversation: a tool's result or an attached document. */
export interface ToolResult {
  role: 'result';
  callId?: string;
  toolName?: string;
  output: unknown;
  failed?: boolean;
  /** It holds a document that the model reads and Sluice cannot, such as a PDF. */
  unread?: boolean;
  /** More results will follow for the same call. */
  partial?: boolean;
}

/** One piece of a conversation, as a request repeats it. */
export type HistoryItem =
  | { role: 'system' | 'user'; text: string; blocks?: string[] }
  | { role: 'assistant'; text: string; itemId?: string }
  | { role: 'call'; callId: string; toolName: string }
  | ToolResult;

/** A call that the client is asked to run. */
export interface ToolCall {
  id: string;
  /** The protocol's name for this shape of call. */
  type: string;
  name: string;
  group?: string;
  /** The tools of the coding agent that is asked, if the client is one. */
  family?: Family;
  /** Undefined when cut short, malformed or of an unknown shape. */
  arguments: Json | undefined;
  /** The provider runs the arguments it has stored, so other ones cannot take their place. */
  fixed?: boolean;
}

/** A call is removed with an explanation, which is empty if only the model is told, or delivered with the `arguments` to run. */
export type Outcome = { removed: string } | { arguments: Json | undefined };

export interface RemovedCall {
  id: string;
  type: string;
  notice: string;
}

export interface ModelReply {
  calls: ToolCall[];
  /** What provider-run tools brought back. */
  results: ToolResult[];
  usage: Usage | undefined;
  /** The id by which a later request may continue from this reply. */
  id?: string;
  /** The reply's words as the client will send them back, once the outcomes are applied. */
  history(outcomes: Outcome[]): HistoryItem[];
  /** The provider's own usage object, as it wrote it. */
  reported?: Json;
  /** The ids by which the next request will know the calls that are delivered, if not their own. */
  deliveredIds?(outcomes: Outcome[]): string[];
  /** The body, or the rest of the stream, rebuilt with one outcome for each call. `addCounts` adds `spent` to its usage. */
  render(outcomes: Outcome[], spent?: Json): string;
  /**
   * The reply as the provider wants it back in a `Transcript`, with its thinking, its signatures and every call, and
   * then each removed call's explanation as that call's result. Undefined if it was cut short or has several choices.
   */
  entries?(outcomes: Outcome[]): Json[] | undefined;
}

export interface StreamAssembler {
  /** Takes one event's data and returns the frames that may go to the client at once. */
  push(event: Json): string;
  /** The whole reply, or undefined if the stream stopped before its end. `sawDone` tells of a `[DONE]` frame. */
  finish(sawDone: boolean): ModelReply | undefined;
  /** The frames that end the stream with an error. */
  fail(failure: Failure): string;
  /**
   * Takes the place of `render` when every call was removed and the model is asked again. To the client the next
   * stream is more of this one: it has no second opening, keeps this one's id, and numbers its parts on from these.
   */
  next?(): StreamAssembler;
  /** Whether the protocol's last event has come. */
  readonly ended: boolean;
  /** What the provider has reported so far. */
  readonly usage: Usage | undefined;
  /** Characters generated so far, for charging a stream that reports no usage. */
  readonly generated: number;
}

/**
 * A request's conversation as a list of entries, such as `messages`, to which the relay adds turns that the client does
 * not see. With this, `ModelReply.entries` and `StreamAssembler.next`, a protocol supports `on_deny: "continue"`.
 */
export interface Transcript {
  entriesOf(request: Json): Json[];
  /** The relay's results may be followed by the client's own, which this joins if they have to share an entry. */
  withEntries(request: Json, entries: Json[]): Json;
  /** The history of each entry, for a protocol in which an entry cannot be read by itself. */
  itemsOf?(entries: Json[]): HistoryItem[][];
  /** Whether the entry is a reply, or part of one. */
  isModels(entry: Json): boolean;
  /** Whether the request leaves the model no choice but to call one particular tool. */
  forcesTool(request: Json): boolean;
  withToolChoice(request: Json, choice: 'auto' | 'none'): Json;
  /** For a protocol with `chain`: the request, continuing from another reply than it names. */
  chainedTo?(request: Json, id: string): Json;
}

/** The form of one kind of conversation: its requests, its replies and its streams. */
export interface Protocol {
  /** The most output tokens that the request permits in a reply, and how many replies it asks for, as it states them. */
  outputLimit(request: Json): { tokens: unknown; replies?: unknown };
  /** `tokens` estimates the request's own, for the steps that it may take. */
  extras(request: Json, tokens: Usage['tokens']): Extras;
  readHistory(request: Json): HistoryItem[];
  /** Names the conversation state that the provider keeps and this request continues. */
  chain?(request: Json): { id: string; lasting: boolean } | undefined;
  /** Whether a later request may continue from the reply by naming its id. */
  continuable?(request: Json): boolean;
  /** Returns the request without the tools that the filter refuses. */
  filterOffers(request: Json, filter: OfferFilter): Json;
  /** Last changes before sending; `unanswered` are calls that the provider remembers and the client never saw. */
  prepare(request: Json, unanswered: RemovedCall[]): Json;
  /** If the provider refused something that `prepare` added to the client's `request`: what to send instead of `sent`. */
  withoutAdditions?(sent: Json, request: Json, refusal: Failure): Json | undefined;
  transcript?: Transcript;
  /** The request cut down to what `readReply` and `assemble` read of it, which is all that they are given. */
  settings(request: Json): Json;
  readReply(body: Json, request?: Json): ModelReply;
  assemble(request: Json): StreamAssembler;
}
