import { addCounts } from '../../add-counts';
import { stopReason, withNotice } from '../../anthropic/messages/blocks';
import { applyOutcomes, endsCleanly, hasBegun, readArguments } from '../../calls';
import { errorFields, type Failure, reportedError } from '../../failure';
import { dataFrame } from '../../frames';
import { type Json, objectOf, stringOf } from '../../json';
import { type Part, PartOrder } from '../../part-order';
import type { ModelReply, Outcome, StreamAssembler } from '../../protocol';
import { brokenReply } from '../../read-stream';
import type { Usage } from '../../usage';
import { historyOfBlocks, hostedResult, isCall, noticeBlocks, readCall, withArguments } from './blocks';
import { applyDelta, eventsOf } from './events';
import { entriesOfMessage } from './transcript';
import { readUsage } from './usage';

const holdsCall = (part: Part): boolean => isCall(part.value);

export class ConverseStream implements StreamAssembler {
  generated = 0;
  private readonly order: PartOrder;
  private readonly inputs = new Map<Part, string>();
  private stop: Json | undefined;
  private metadata: Json | undefined;

  /** `shownBlocks` counts what the client has from earlier turns of the same reply, if there were any. */
  constructor(
    private readonly isTyped: boolean,
    private readonly shownBlocks?: number,
  ) {
    this.order = new PartOrder(shownBlocks);
  }

  get usage(): Usage | undefined {
    return readUsage(this.metadata);
  }

  get ended(): boolean {
    return this.stop !== undefined && this.metadata !== undefined;
  }

  /** An event of any other type is dropped, since it might carry a call. */
  push(event: Json): string {
    if (event.type === 'error') throw reportedError(event.error);
    if (event.type === 'messageStart') return this.shownBlocks === undefined ? dataFrame(event) : '';
    if (event.type === 'messageStop') this.stop = event;
    if (event.type === 'metadata') this.metadata = event;
    return /^contentBlock(?:Start|Delta|Stop)$/.test(stringOf(event.type)) ? this.pushBlockEvent(event) : '';
  }

  finish(): ModelReply | undefined {
    const { stop, order } = this;
    if (!stop) return undefined;
    for (const part of order.parts) if (part.value.toolUse) objectOf(part.value.toolUse).input = this.inputOf(part);
    const blocks = order.parts.map(({ value }) => value);
    return {
      calls: blocks.filter(isCall).map(readCall),
      results: blocks.flatMap(hostedResult),
      usage: this.usage,
      reported: objectOf(this.metadata?.usage),
      history: (outcomes) => historyOfBlocks(blocks, outcomes),
      entries: (outcomes) => entriesOfMessage(blocks, stop.stopReason, outcomes),
      render: (outcomes, spent) => this.render(stop, outcomes, spent),
    };
  }

  next(): StreamAssembler {
    return new ConverseStream(this.isTyped, this.order.sent);
  }

  fail(failure: Failure): string {
    return dataFrame({ type: 'error', error: errorFields(failure) });
  }

  /** Text and reasoning have no event that starts them. */
  private pushBlockEvent(event: Json): string {
    const { type, contentBlockIndex: source } = event;
    const start = objectOf(event.start);
    const delta = objectOf(event.delta);
    const known = type === 'contentBlockStart' ? undefined : this.order.find(source);
    const part =
      known ?? this.order.open(source, structuredClone(start), isCall(start) || (this.isTyped && 'text' in delta));
    if (delta.toolUse && !part.value.toolUse)
      throw brokenReply('The provider sent the input of a call that it had not begun.');
    const input = stringOf(objectOf(delta.toolUse).input);
    this.generated += (stringOf(delta.text ?? objectOf(delta.reasoningContent).text) || input).length;
    part.closed ||= type === 'contentBlockStop';
    if (input) this.inputs.set(part, (this.inputs.get(part) ?? '') + input);
    if (holdsCall(part)) return '';
    applyDelta(part.value, delta);
    const events = this.order.pass(part, event, stringOf(delta.text));
    return events.map((each) => dataFrame({ ...each, contentBlockIndex: part.index })).join('');
  }

  /** The input as an object, or the text received when it is not a whole one. */
  private inputOf(part: Part): unknown {
    const text = this.inputs.get(part) ?? '';
    if (hasBegun(text)) return readArguments(text) ?? text;
    return part.closed && (endsCleanly(this.stop?.stopReason) || part !== this.order.parts.at(-1)) ? {} : text;
  }

  private render(stop: Json, outcomes: Outcome[], spent?: Json): string {
    const waiting = this.order.parts.filter(({ index }) => index === undefined);
    const kept = applyOutcomes(waiting, outcomes, holdsCall, (part, args) => ({
      ...part,
      value: withArguments(part.value, args),
    }));
    const notice = noticeBlocks(outcomes).map((value): Part => ({ value, waiting: eventsOf(value), closed: true }));
    const events = withNotice(kept, notice, holdsCall).flatMap((part) => {
      const contentBlockIndex = this.order.nextIndex();
      return (holdsCall(part) ? eventsOf(part.value) : part.waiting).map((event) => ({ ...event, contentBlockIndex }));
    });
    const { metadata } = this;
    const counts = metadata ? [{ ...metadata, usage: addCounts(spent, metadata.usage) }] : [];
    return [...events, { ...stop, stopReason: stopReason(stop.stopReason, outcomes) }, ...counts]
      .map(dataFrame)
      .join('');
  }
}
