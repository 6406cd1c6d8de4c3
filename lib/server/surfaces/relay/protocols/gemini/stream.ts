import { writeJson } from '@/lib/server/platform/exact-json';
import { type Failure, reportedError } from '../failure';
import { dataFrame } from '../frames';
import { type Json, objectOf, objectsOf, omit, stringOf } from '../json';
import type { ModelReply, StreamAssembler } from '../protocol';
import { openingOf, opensProse } from '../typed-answer';
import type { Usage } from '../usage';
import { errorBody } from './errors';
import { isCall, partsOf, wordsOf } from './parts';
import { candidatesIn, replyOf } from './reply';
import { respeltReply } from './spelling';
import { readUsage } from './usage';

/** What comes before a call in the same chunk needs no verdict. */
function splitAtCall(chunk: Json): Json[] {
  const [piece = {}, ...others] = objectsOf(chunk.candidates);
  const parts = partsOf(piece.content);
  const at = parts.findIndex(isCall);
  if (at < 1 || others.length > 0) return [chunk];
  const holding = (some: Json[]): Json => ({ ...objectOf(piece.content), parts: some });
  return [
    { ...omit(chunk, 'usageMetadata'), candidates: [{ index: piece.index, content: holding(parts.slice(0, at)) }] },
    { ...chunk, candidates: [{ ...piece, content: holding(parts.slice(at)) }] },
  ];
}

/** Each chunk has the form of a whole reply. They pass until one holds a call or an ending, and the rest keep their order. */
export class ContentStream implements StreamAssembler {
  generated = 0;
  /** No event marks the end, and usage may follow the finish reason. */
  readonly ended = false;
  private readonly chunks: Json[] = [];
  private sent = 0;
  private opening = '';

  constructor(private readonly isTyped: boolean) {}

  get usage(): Usage | undefined {
    return readUsage(this.chunks);
  }

  push(event: Json): string {
    if (event.error) throw reportedError(event.error);
    return splitAtCall(respeltReply(event))
      .map((chunk) => this.add(chunk))
      .join('');
  }

  finish(): ModelReply | undefined {
    const candidates = candidatesIn(this.chunks);
    const isWhole =
      candidates.length > 0
        ? candidates.every(({ finishReason }) => finishReason)
        : this.chunks.some(({ promptFeedback }) => objectOf(promptFeedback).blockReason);
    return isWhole ? replyOf(this.chunks, this.sent, (chunks) => chunks.map(dataFrame).join('')) : undefined;
  }

  next(): StreamAssembler {
    return new ContentStream(this.isTyped);
  }

  fail(failure: Failure): string {
    return dataFrame(errorBody(failure));
  }

  private add(chunk: Json): string {
    const pieces = objectsOf(chunk.candidates);
    const parts = pieces.flatMap(({ content }) => partsOf(content));
    for (const { text, functionCall } of parts)
      this.generated += (functionCall ? writeJson(functionCall) : stringOf(text)).length;
    this.opening = openingOf(this.opening, wordsOf(parts).join(''));
    const waits =
      this.sent < this.chunks.length ||
      (this.isTyped && opensProse(this.opening)) ||
      parts.some(isCall) ||
      pieces.some((each) => each.finishReason);
    this.chunks.push(chunk);
    if (waits) return '';
    this.sent++;
    return dataFrame(chunk);
  }
}
