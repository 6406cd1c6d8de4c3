import type { Dispatcher } from 'undici';
import { LIMITS } from '@/lib/contracts/limits';
import { brokenReply } from './protocols/read-stream';
import type { UpstreamRequest } from './provider-request';

/** A body that is read to its end leaves its connection fit for another request, so the end gets a moment to come. */
const LINGER_MS = 1000;

type Head = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers'>;

function whenAborted(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener('abort', listener);
  return () => signal?.removeEventListener('abort', listener);
}

/** Takes a reply from undici without the Node stream that `request` builds, which costs more than a verdict. */
export class Receiver implements Dispatcher.DispatchHandler, AsyncIterableIterator<Buffer> {
  readonly head: Promise<Head>;
  private settleHead!: { resolve(head: Head): void; reject(error: Error): void };
  private controller: Dispatcher.DispatchController | undefined;
  private chunks: Buffer[] = [];
  private size = 0;
  private ended = false;
  private error: Error | undefined;
  private wake: (() => void) | undefined;
  private linger: NodeJS.Timeout | undefined;
  private isWanted = true;
  private readonly stopListening: () => void;

  constructor({ from, signal }: Pick<UpstreamRequest, 'from' | 'signal'>) {
    this.head = new Promise((resolve, reject) => (this.settleHead = { resolve, reject }));
    this.stopListening = from?.whenCut?.(this.abort) ?? whenAborted(from?.signal ?? signal, this.abort);
  }

  private readonly abort = (): void => {
    this.isWanted = false;
    this.controller?.abort(new Error('The reply is no longer wanted.'));
  };

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (!this.isWanted) this.abort();
  }

  onResponseStart(_: unknown, statusCode: number, headers: Head['headers']): void {
    if (statusCode >= 200) this.settleHead.resolve({ statusCode, headers });
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.size += chunk.length;
    if (this.size > LIMITS.relayReplyBytes)
      return controller.abort(brokenReply('The reply is larger than the relay accepts.'));
    this.chunks.push(chunk);
    this.wake?.();
  }

  onResponseEnd(): void {
    this.ended = true;
    this.stopListening();
    clearTimeout(this.linger);
    this.wake?.();
  }

  onResponseError(_: unknown, error: Error): void {
    this.error = error;
    this.settleHead.reject(error);
    this.onResponseEnd();
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  /** All that has arrived since the last call. */
  async next(): Promise<IteratorResult<Buffer, undefined>> {
    if (this.chunks.length === 0 && !this.ended) await new Promise<void>((resolve) => (this.wake = resolve));
    const { chunks } = this;
    this.chunks = [];
    if (chunks.length === 0 && this.error) throw this.error;
    const value = chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
    return value ? { done: false, value } : { done: true, value };
  }

  discardRest(): void {
    if (!this.ended) this.linger = setTimeout(this.abort, LINGER_MS).unref();
  }
}
