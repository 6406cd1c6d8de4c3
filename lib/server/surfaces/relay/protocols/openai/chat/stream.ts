import { addCounts } from '../../add-counts';
import { endsCleanly } from '../../calls';
import { type Failure, reportedError } from '../../failure';
import { dataFrame } from '../../frames';
import { countOf, isObject, objectOf, objectsOf, stringOf, textOf, type Json } from '../../json';
import type { ModelReply, Outcome, StreamAssembler } from '../../protocol';
import { isTyped, openingOf, opensProse } from '../../typed-answer';
import type { Usage } from '../../usage';
import { errorBody } from '../error-body';
import { callsOf, endChoices, historyOfChoices, type Choice } from './choices';
import { CallFragments } from './fragments';
import { addReasoning, entriesOfChoices } from './transcript';
import { readUsage } from './usage';

interface Progress {
  index: number;
  text: string;
  /** Its first character that is not a space. */
  opening: string;
  /** Text that is kept back. */
  prose: string;
  reasoning: Json;
  fragments: CallFragments;
  begun: boolean;
  finishReason: unknown;
}

/** What the client has from earlier turns of the same reply. */
interface Shown {
  identity: Json;
  hasText: boolean;
}

const waits = ({ fragments, prose }: Progress): boolean => !fragments.empty || prose !== '';

const saysNothing = ({ content_filter_results: note }: Json, delta: Json): boolean =>
  Object.keys(objectOf(note)).length === 0 && Object.keys(delta).every((field) => field === 'role' || !delta[field]);

export class ChatStream implements StreamAssembler {
  usage: Usage | undefined;
  generated = 0;
  /** Only `[DONE]` ends this stream, since usage may follow the last choice. */
  readonly ended = false;
  private readonly choices = new Map<number, Progress>();
  private envelope: Json = {};
  private tier: unknown;
  private withholding: boolean;
  /** Usage that arrived while calls were waiting, which has to stay last. */
  private lastUsage: unknown;
  /** Usage that came with a choice, which a client gets without asking. */
  private choiceUsage: unknown;

  private readonly usageRequested: boolean;
  private readonly isTyped: boolean;

  constructor(
    private readonly request: Json,
    private readonly shown?: Shown,
  ) {
    this.usageRequested = objectOf(request.stream_options).include_usage === true;
    this.isTyped = isTyped(request.tools, request.response_format);
    this.withholding = shown !== undefined;
  }

  push(chunk: Json): string {
    if (chunk.error) throw reportedError(chunk.error);
    this.tier = chunk.service_tier ?? this.tier;
    if (chunk.usage) this.usage = readUsage({ usage: chunk.usage, service_tier: this.tier }) ?? this.usage;
    const sources = objectsOf(chunk.choices);
    if (chunk.id) Object.assign(chunk, this.shown?.identity);
    // Azure's filter notes have an empty id and model.
    if (sources.length > 0 && (chunk.id || !this.envelope.id)) this.envelope = chunk;
    const choices = sources.flatMap((source) => this.readChoice(source));
    if (chunk.usage && this.withholding) this[sources.length > 0 ? 'choiceUsage' : 'lastUsage'] = chunk.usage;
    const usageOnly = sources.length === 0 && Boolean(chunk.usage);
    if (usageOnly && (this.withholding || !this.usageRequested)) return '';
    if (sources.length > 0 && choices.length === 0) return '';
    return dataFrame(Object.assign(chunk, { choices, usage: this.withholding ? undefined : chunk.usage }));
  }

  finish(sawDone: boolean): ModelReply | undefined {
    const progress = [...this.choices.values()];
    if (!sawDone && (progress.length === 0 || progress.some(({ finishReason }) => !finishReason))) return undefined;
    const choices = progress.map(({ text, reasoning, fragments, finishReason }): Choice => {
      const cutShort = !finishReason || !endsCleanly(finishReason);
      const calls = fragments.calls(!cutShort);
      return {
        text,
        reasoning,
        calls,
        finishReason: finishReason ?? (fragments.empty ? 'stop' : 'tool_calls'),
        cutShort,
      };
    });
    return {
      calls: choices.flatMap(callsOf),
      results: [],
      usage: this.usage,
      history: (outcomes) => historyOfChoices(choices, outcomes),
      reported: objectOf(this.lastUsage ?? this.choiceUsage),
      render: (outcomes, spent) => this.render(progress, choices, outcomes, spent),
      entries: (outcomes) => entriesOfChoices(choices, outcomes),
    };
  }

  next(): StreamAssembler {
    const { id, created } = this.envelope;
    const hasText = this.shown?.hasText || [...this.choices.values()].some(({ text, prose }) => text !== prose);
    return new ChatStream(this.request, { identity: { id, created }, hasText });
  }

  fail(failure: Failure): string {
    return dataFrame(errorBody(failure));
  }

  /** Keeps the calls of one choice and returns what is left of it, if anything. */
  private readChoice(source: Json): Json[] {
    const progress = this.progressOf(countOf(source.index));
    const { tool_calls: fragments, function_call: legacy, ...delta } = objectOf(source.delta);
    for (const fragment of objectsOf(fragments)) this.generated += progress.fragments.add(fragment);
    if (isObject(legacy)) this.generated += progress.fragments.add({ index: -1, type: 'legacy', function: legacy });
    const text = textOf(delta.content);
    if (text) this.readText(progress, delta, text);
    addReasoning(progress.reasoning, delta);
    this.generated += text.length + stringOf(delta.reasoning_content ?? delta.reasoning).length;
    progress.finishReason = source.finish_reason || progress.finishReason;

    const isWaiting = waits(progress);
    this.withholding ||= isWaiting;
    if (isWaiting && progress.begun && saysNothing(source, delta)) return [];
    if (this.shown) delta.role = undefined;
    else if (!progress.begun) delta.role ||= 'assistant';
    progress.begun = true;
    // The SDK's stream helper copies a `message` key into its result, calls and all.
    Object.assign(source, { index: progress.index, delta, message: undefined });
    if (!isWaiting) return [source];
    return [
      Object.assign(source, { logprobs: progress.fragments.empty ? source.logprobs : null, finish_reason: null }),
    ];
  }

  private readText(progress: Progress, delta: Json, text: string): void {
    progress.opening = openingOf(progress.opening, text);
    if (this.isTyped && opensProse(progress.opening)) {
      progress.prose += text;
      delta.content = '';
    } else if (this.shown?.hasText && progress.text === '' && typeof delta.content === 'string') {
      delta.content = `\n\n${text}`;
    }
    progress.text += text;
  }

  private progressOf(index: number): Progress {
    const known = this.choices.get(index);
    if (known) return known;
    const fragments = new CallFragments();
    const progress = {
      index,
      text: '',
      opening: '',
      prose: '',
      reasoning: {},
      fragments,
      begun: false,
      finishReason: undefined,
    };
    this.choices.set(index, progress);
    return progress;
  }

  private render(progress: Progress[], choices: Choice[], outcomes: Outcome[], spent?: Json): string {
    const { obfuscation: _padding, ...envelope } = this.envelope;
    const chunks: Json[] = endChoices(choices, outcomes).flatMap(({ fields, notice, finishReason }, position) => {
      const { index, prose } = progress[position] as Progress;
      if (!waits(progress[position] as Progress)) return [];
      const deltas: Json[] = [
        ...(prose || notice ? [{ content: prose + notice }] : []),
        ...(fields.tool_calls ?? []).map((call, number) => ({ tool_calls: [{ index: number, ...call }] })),
        ...(fields.function_call ? [{ function_call: fields.function_call }] : []),
      ];
      return [
        ...deltas.map((delta) => ({ choices: [{ index, delta, finish_reason: null }] })),
        { choices: [{ index, delta: {}, finish_reason: finishReason }] },
      ];
    });
    const reported = this.lastUsage ?? this.choiceUsage;
    const usage = reported && addCounts<unknown>(spent, reported);
    if (usage && this.usageRequested) chunks.push({ choices: [], usage });
    else if (this.choiceUsage)
      chunks.push({ choices: [{ index: 0, delta: {}, finish_reason: null }], ...chunks.pop(), usage });
    return `${chunks.map((chunk) => dataFrame(Object.assign(envelope, { usage: undefined }, chunk))).join('')}data: [DONE]\n\n`;
  }
}
