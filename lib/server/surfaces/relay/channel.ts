import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '@/lib/server/platform/http/message';

const UNBUFFERED = { 'cache-control': 'no-store, no-transform', 'x-accel-buffering': 'no' };
const STREAM_HEADERS = { 'content-type': 'text/event-stream; charset=utf-8', ...UNBUFFERED };
const JSON_HEADERS = { 'content-type': 'application/json', ...UNBUFFERED };

/** Lets the last bytes leave before the connection is cut. */
const CUT_AFTER_MS = 50;

/** The way to the client. The status is chosen as late as possible, so that a failure before any frame has its own. */
export class Channel {
  readonly headers: Record<string, string> = {};
  readonly reply: Promise<Reply>;
  isStream = false;
  private opened = false;
  private resolve!: (reply: Reply) => void;
  private waiting = '';
  private ended = false;
  private isCut = false;
  private wake: (() => void) | undefined;
  private keepAlive: NodeJS.Timeout | undefined;

  constructor() {
    this.reply = new Promise((resolve) => (this.resolve = resolve));
  }

  /** Makes the answer a stream, and sends the frame whenever it has been silent for a while. */
  streamWith(keepAlive: string, everyMs: number): void {
    if (this.isStream) return;
    this.isStream = true;
    clearInterval(this.keepAlive);
    this.keepAlive = setInterval(() => this.send(keepAlive), everyMs);
  }

  /** Sends the spaces that JSON may begin with. The first gives the status away, so it lets one beat pass. */
  padUntilAnswered(everyMs: number): void {
    let beats = 0;
    this.keepAlive ??= setInterval(() => beats++ > 0 && this.send(' '), everyMs);
  }

  /** Whether the client has frames, or is owed some. */
  get begun(): boolean {
    return this.opened || this.waiting !== '';
  }

  /** Frames that only the verdicts follow wait for them, and share their packet. */
  defer(frames: string): void {
    this.waiting += frames;
  }

  send(frames: string): void {
    if (!this.opened) this.open(this.frames());
    this.waiting += frames;
    this.keepAlive?.refresh();
    this.wake?.();
  }

  /** Ends the answer with its last frames. */
  end(frames: string): void {
    this.ended = true;
    if (this.opened) this.send(frames);
    else this.open(this.waiting + frames);
    clearInterval(this.keepAlive);
  }

  /** Answers in one piece. After spaces it is too late for an error's status, and only a cut keeps it from passing as a reply. */
  answer(reply: Reply): void {
    clearInterval(this.keepAlive);
    if (!this.opened) return this.resolve(reply);
    this.isCut = reply.status !== 200;
    this.end(reply.body as string);
  }

  private open(body: Reply['body']): void {
    this.opened = true;
    const headers = Object.assign({}, this.headers, this.isStream ? STREAM_HEADERS : JSON_HEADERS);
    this.resolve({ status: 200, headers, body });
  }

  private async *frames(): AsyncGenerator<string> {
    while (this.waiting || !this.ended) {
      if (!this.waiting) await new Promise<void>((resolve) => (this.wake = resolve));
      const frames = this.waiting;
      this.waiting = '';
      if (frames) yield frames;
    }
    if (!this.isCut) return;
    await sleep(CUT_AFTER_MS);
    throw new Error('The request failed after its status was sent.');
  }
}
