import { addCounts } from '../../add-counts';
import { applyOutcomes } from '../../calls';
import { type Failure, reportedError } from '../../failure';
import { eventFrame } from '../../frames';
import { isObject, objectOf, objectsOf, omit, stringOf, type Json } from '../../json';
import { PartOrder, type Part } from '../../part-order';
import type { ModelReply, Outcome, StreamAssembler } from '../../protocol';
import { isTyped } from '../../typed-answer';
import type { Usage } from '../../usage';
import { errorBody } from '../error-body';
import { eventsOf, STREAMED_FIELDS } from './events';
import {
  hostedResult,
  isCall,
  newNoticeId,
  noticeItems,
  readCalls,
  stoppedEarly,
  historyOfItems,
  withArguments,
  withOutput,
} from './items';
import { pairItems } from './pairing';
import { entriesOfOutput } from './transcript';
import { readUsage } from './usage';

const CALL_EVENT = /^response\.(function_call_arguments|custom_tool_call_input)\./;

const holdsCall = (part: Part): boolean => isCall(part.value);

/** What the client has from earlier turns of the same reply. */
interface Shown {
  response: Json;
  items: Json[];
  events: number;
}

export class ResponseStream implements StreamAssembler {
  generated = 0;
  private readonly order: PartOrder;
  private readonly byId = new Map<unknown, Part>();
  private readonly noticeId = newNoticeId();
  private response: Json | undefined;
  private terminal: Json | undefined;
  private sequence: number;

  constructor(
    private readonly request: Json,
    private readonly shown?: Shown,
  ) {
    this.order = new PartOrder(shown?.items.length);
    this.sequence = shown?.events ?? 0;
  }

  get usage(): Usage | undefined {
    return readUsage(
      objectOf(this.response),
      this.request,
      this.order.parts.map(({ value }) => value),
    );
  }

  get ended(): boolean {
    return this.terminal !== undefined;
  }

  push(event: Json): string {
    if (event.type === 'error' || event.error)
      throw reportedError(event.error ?? omit(event, 'type', 'sequence_number'));
    if (typeof event.delta === 'string') this.generated += event.delta.length;
    if (isObject(event.response)) return this.pushLifecycle(event, event.response);
    if (isObject(event.item)) return this.pushItem(event, event.item);
    const part = this.partOf(event, event.item_id);
    if (part && holdsCall(part)) return this.addArguments(part, event);
    if (CALL_EVENT.test(stringOf(event.type))) return '';
    if (part) return this.forward(part, event);
    return event.output_index === undefined ? this.frame(event) : '';
  }

  finish(): ModelReply | undefined {
    if (!this.terminal) return undefined;
    const items = this.order.parts.map(({ value }) => value);
    const cutShort = this.terminal.type === 'response.incomplete' || stoppedEarly(objectOf(this.response));
    const calls = readCalls(
      this.order.parts.map(({ value, closed }) => (closed ? value : { ...value, status: 'incomplete' })),
      cutShort,
    );
    return {
      id: stringOf(this.response?.id),
      calls,
      results: items.flatMap(hostedResult),
      usage: this.usage,
      history: (outcomes) => historyOfItems([...items, ...noticeItems(this.noticeId, outcomes)]),
      reported: objectOf(this.response?.usage),
      render: (outcomes, spent) => this.render(outcomes, spent),
      entries: (outcomes) => entriesOfOutput({ request: this.request, items, calls, cutShort }, outcomes),
    };
  }

  next(): StreamAssembler {
    const shown = { response: this.responseWith([]), items: this.sentItems(), events: this.sequence };
    return new ResponseStream(this.request, shown);
  }

  /** The flat fields are the documented event; the SDK throws only when there is an `error` object too. */
  fail(failure: Failure): string {
    const { error } = errorBody(failure);
    const frames = this.frame({ ...objectOf(error), type: 'error', error });
    if (!this.response && !this.shown) return frames;
    const response = { ...this.responseWith(this.sentItems()), status: 'failed', error };
    return frames + this.frame({ type: 'response.failed', response });
  }

  private pushLifecycle(event: Json, response: Json): string {
    this.response = response;
    if (event.type === 'response.failed') throw reportedError(response.error);
    if (event.type !== 'response.completed' && event.type !== 'response.incomplete') {
      return this.shown ? '' : this.frame({ ...event, response: withOutput(response, []) });
    }
    this.terminal = event;
    return this.adopt(objectsOf(response.output));
  }

  /** The last event repeats the whole output, and may hold items that were never streamed or never closed. */
  private adopt(output: Json[]): string {
    const pairs = pairItems(output, this.order.parts);
    const frames = output.map((item, position) => {
      const part = pairs[position];
      if (!part) return this.pushWhole(item, `unstreamed ${position}`);
      if (!part.closed || !holdsCall(part)) this.close(part, item);
      return '';
    });
    return frames.join('');
  }

  /** Some servers give two items one index, and others give one item a new id in every event. */
  private partOf({ output_index }: Json, id: unknown): Part | undefined {
    const there = this.order.find(output_index);
    return !there || there.value.id === id ? there : (this.byId.get(id) ?? there);
  }

  private pushWhole(item: Json, output_index: unknown): string {
    return eventsOf(item)
      .map((event) => ({ ...event, output_index }) as Json)
      .map((event) => (isObject(event.item) ? this.pushItem(event, event.item) : this.pushInner(event)))
      .join('');
  }

  private pushInner(event: Json): string {
    const part = this.order.find(event.output_index);
    return part && !holdsCall(part) ? this.forward(part, event) : '';
  }

  private pushItem(event: Json, item: Json): string {
    if (event.type === 'response.output_item.added') {
      const isAnswer = item.type === 'message' && isTyped(this.request.tools, objectOf(this.request.text).format);
      const part = this.order.open(event.output_index, { ...item }, isCall(item) || isAnswer);
      if (item.id) this.byId.set(item.id, part);
      return isCall(item) ? '' : this.forward(part, event);
    }
    if (event.type !== 'response.output_item.done') return '';
    const part = this.partOf(event, item.id);
    if (!part || (isCall(item) && !holdsCall(part))) return this.pushWhole(item, event.output_index);
    const wasCall = holdsCall(part);
    this.close(part, item);
    // An item can turn out to have been run by the provider after all.
    if (wasCall && !holdsCall(part)) part.waiting = eventsOf(item);
    return wasCall ? '' : this.forward(part, event);
  }

  private close(part: Part, item: Json): void {
    const field = STREAMED_FIELDS.get(item.type)?.field;
    part.value = field && !item[field] ? { ...item, [field]: part.value[field] } : item;
    part.closed = true;
  }

  private addArguments({ value, closed }: Part, event: Json): string {
    const field = STREAMED_FIELDS.get(value.type)?.field;
    if (field && !closed) value[field] = event[field] ?? stringOf(value[field]) + stringOf(event.delta);
    return '';
  }

  private forward(part: Part, event: Json): string {
    const events = this.order.pass(
      part,
      event,
      event.type === 'response.output_text.delta' ? stringOf(event.delta) : '',
    );
    return events.map((each) => this.frame({ ...each, output_index: part.index })).join('');
  }

  private sentItems(): Json[] {
    const sent = this.order.parts.flatMap(({ index, value }) => (index === undefined ? [] : [value]));
    return [...(this.shown?.items ?? []), ...sent];
  }

  private responseWith(output: Json[]): Json {
    const { id, created_at } = this.shown?.response ?? objectOf(this.response);
    return { ...withOutput(this.response ?? objectOf(this.shown?.response), output), id, created_at };
  }

  private render(outcomes: Outcome[], spent?: Json): string {
    const waiting = this.order.parts.filter(({ index }) => index === undefined);
    const rest = [
      ...applyOutcomes(waiting, outcomes, holdsCall, (part, args) => ({
        ...part,
        value: withArguments(part.value, args),
      })),
      ...noticeItems(this.noticeId, outcomes).map((value): Part => ({ value, waiting: eventsOf(value), closed: true })),
    ];
    const events = rest.flatMap((part) => {
      const output_index = this.order.nextIndex();
      return (holdsCall(part) ? eventsOf(part.value) : part.waiting).map((event) => ({ ...event, output_index }));
    });
    const response = this.responseWith([...this.sentItems(), ...rest.map(({ value }) => value)]);
    response.usage = addCounts(spent, response.usage);
    return [...events, { ...this.terminal, response }].map((event) => this.frame(event)).join('');
  }

  private frame(event: Json): string {
    return eventFrame({ ...event, sequence_number: this.sequence++ });
  }
}
