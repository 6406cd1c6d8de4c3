import { addCounts } from '../../add-counts';
import { ArgumentText } from '../../argument-text';
import { applyOutcomes, endsCleanly, hasBegun, readArguments } from '../../calls';
import { type Failure, reportedError } from '../../failure';
import { eventFrame } from '../../frames';
import { objectOf, objectsOf, stringOf, type Json } from '../../json';
import { PartOrder, type Part } from '../../part-order';
import type { ModelReply, Outcome, StreamAssembler } from '../../protocol';
import type { Usage } from '../../usage';
import { errorBody, PING } from '../notices';
import {
  hostedResult,
  isCall,
  noticeBlocks,
  readCall,
  stopReason,
  historyOfBlocks,
  withArguments,
  withNotice,
} from './blocks';
import { applyDelta, eventsOf } from './events';
import { entriesOfMessage } from './transcript';
import { readUsage } from './usage';

const holdsCall = (part: Part): boolean => isCall(part.value);

export class MessageStream implements StreamAssembler {
  generated = 0;
  private readonly order: PartOrder;
  private readonly inputs = new Map<Part, ArgumentText>();
  private message: Json | undefined;
  private reported: Json | undefined;
  private ending: Json = {};
  private stop: Json | undefined;

  /** `shownBlocks` counts what the client has from earlier turns of the same reply, if there were any. */
  constructor(
    private readonly isTyped: boolean,
    private readonly shownBlocks?: number,
  ) {
    this.order = new PartOrder(shownBlocks);
  }

  get usage(): Usage | undefined {
    return readUsage(this.reported);
  }

  get ended(): boolean {
    return this.stop !== undefined;
  }

  push(event: Json): string {
    switch (event.type) {
      case 'error':
        throw reportedError(event.error);
      case 'message_start':
        return this.message ? '' : this.start(event);
      case 'message_delta': {
        const counts = Object.entries(objectOf(event.usage)).filter(([, count]) => count !== null);
        this.reported = { ...this.reported, ...Object.fromEntries(counts) };
        this.ending = { ...event, delta: { ...objectOf(this.ending.delta), ...objectOf(event.delta) } };
        return '';
      }
      case 'message_stop':
        this.stop = event;
        return '';
      case 'ping':
        return PING;
      default:
        return this.pushBlockEvent(event);
    }
  }

  finish(): ModelReply | undefined {
    if (!this.stop) return undefined;
    const parts = this.order.parts.filter(({ abandoned }) => !abandoned);
    for (const part of parts) if (holdsCall(part) || this.inputs.has(part)) part.value.input = this.inputOf(part);
    const blocks = parts.map(({ value }) => value);
    const calls = blocks.filter(isCall).map(readCall);
    return {
      id: stringOf(this.message?.id),
      calls,
      results: blocks.flatMap(hostedResult),
      usage: this.usage,
      history: (outcomes) => historyOfBlocks(blocks, outcomes),
      reported: this.reported,
      render: (outcomes, spent) => this.render(outcomes, spent),
      entries: (outcomes) => entriesOfMessage({ blocks, calls, stopReason: this.stopReason }, outcomes),
    };
  }

  next(): StreamAssembler {
    return new MessageStream(this.isTyped, this.order.sent);
  }

  fail(failure: Failure): string {
    return eventFrame(errorBody(failure));
  }

  private get stopReason(): unknown {
    return objectOf(this.ending.delta).stop_reason;
  }

  /** A message can begin with blocks already in it, calls included; they are treated as if streamed. */
  private start(event: Json): string {
    const message = (this.message = objectOf(event.message));
    this.reported = objectOf(message.usage);
    const delta = { stop_reason: message.stop_reason, stop_sequence: message.stop_sequence ?? null };
    this.ending = { type: 'message_delta', delta, usage: message.usage };
    const blocks = objectsOf(message.content).flatMap((block, index) =>
      eventsOf(block).map((each) => this.pushBlockEvent({ ...each, index })),
    );
    const opening = eventFrame({ ...event, message: { ...message, content: [], stop_reason: null } });
    return (this.shownBlocks === undefined ? opening : '') + blocks.join('');
  }

  private pushBlockEvent(event: Json): string {
    if (!stringOf(event.type).startsWith('content_block_')) return eventFrame(event);
    const part = event.type === 'content_block_start' ? this.open(event) : this.order.find(event.index);
    if (!part || part.abandoned) return '';
    const { text, thinking, partial_json: input } = objectOf(event.delta);
    this.generated += stringOf(text ?? thinking ?? input).length;
    part.closed ||= event.type === 'content_block_stop';
    if (event.type === 'content_block_stop' && event.incomplete) this.order.abandon(part);
    if (input) this.inputTextOf(part).add(stringOf(input));
    if (holdsCall(part)) return '';
    applyDelta(part.value, objectOf(event.delta));
    const events = this.order.pass(part, event, stringOf(text));
    return events.map((each) => eventFrame({ ...each, index: part.index })).join('');
  }

  private open(event: Json): Part {
    const block = objectOf(event.content_block);
    return this.order.open(event.index, { ...block }, isCall(block) || (this.isTyped && block.type === 'text'));
  }

  private inputTextOf(part: Part): ArgumentText {
    const text = this.inputs.get(part) ?? new ArgumentText();
    this.inputs.set(part, text);
    return text;
  }

  /** The input as an object, or the text received when it is not a whole one. */
  private inputOf(part: Part): unknown {
    const isWhole = part.closed && (endsCleanly(this.stopReason) || part !== this.order.parts.at(-1));
    const text = this.inputTextOf(part).read(isWhole);
    if (hasBegun(text)) return readArguments(text) ?? text;
    return isWhole ? (part.value.input ?? {}) : text;
  }

  private render(outcomes: Outcome[], spent?: Json): string {
    // An abandoned call is left out altogether, since a client that does not know the mark would run it.
    const waiting = this.order.parts.filter((part) => part.index === undefined && !(part.abandoned && holdsCall(part)));
    const kept = applyOutcomes(waiting, outcomes, holdsCall, (part, args) => ({
      ...part,
      value: withArguments(part.value, args),
    }));
    const notice = noticeBlocks(outcomes).map((value): Part => ({ value, waiting: eventsOf(value), closed: true }));
    const events = withNotice(kept, notice, holdsCall).flatMap((part) => {
      const index = part.abandoned ? this.order.sent : this.order.nextIndex();
      return (holdsCall(part) ? eventsOf(part.value) : part.waiting).map((event) => ({ ...event, index }));
    });
    const delta = { ...objectOf(this.ending.delta), stop_reason: stopReason(this.stopReason, outcomes) };
    const ending = { ...this.ending, delta, usage: spent ? addCounts(spent, this.reported) : this.ending.usage };
    return [...events, ending, objectOf(this.stop)].map(eventFrame).join('');
  }
}
