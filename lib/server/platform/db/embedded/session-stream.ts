import { Duplex } from 'node:stream';
import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** Stands in for the socket that the `pg` driver expects. */
export class SessionStream extends Duplex {
  private readonly port: MessagePort;

  /** `dial` takes the other end of the connection to the database. */
  constructor(dial: (port: MessagePort) => void) {
    super();
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.on('message', (bytes: Uint8Array) => this.push(Buffer.from(bytes.buffer)));
    port1.on('close', () => this.destroy());
    dial(port2);
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
  }

  setNoDelay(): void {
    // Nothing is ever delayed.
  }

  ref(): void {
    // The worker thread keeps the process alive.
  }

  override _read(): void {
    // Answers are pushed as they arrive.
  }

  /** The driver corks each query, so its messages reach PGlite together, as it needs them to. */
  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = new Uint8Array(Buffer.concat(writes.map(({ chunk }) => chunk)));
    this.port.postMessage(bytes, [bytes.buffer]);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.port.close();
    done(error);
  }
}
