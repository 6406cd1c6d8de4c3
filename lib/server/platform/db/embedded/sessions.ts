import { protocol } from '@electric-sql/pglite';
import type { Connection } from './messages';

/** ReadyForQuery, outside any transaction. */
const IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1');
const TERMINATE = 'X'.charCodeAt(0);

/** Without bytes, it says that the connection has ended. */
interface Packet {
  connection: Connection;
  bytes?: Uint8Array;
}

/** PGlite has one backend, so connections take turns with it: a statement at a time, or a whole transaction. */
export class Sessions {
  private readonly waiting: Packet[] = [];
  private readonly greeted = new WeakSet<Connection>();
  private owner?: Connection;
  private greeting?: Buffer;

  constructor(private readonly execute: (bytes: Uint8Array) => Buffer) {}

  accept(connection: Connection): void {
    connection.port.on('message', (bytes: Uint8Array) => this.receive({ connection, bytes }));
    connection.port.on('close', () => this.receive({ connection }));
  }

  private receive(packet: Packet): void {
    this.waiting.push(packet);
    for (let next = this.takeNext(); next; next = this.takeNext()) this.serve(next);
  }

  private takeNext(): Packet | undefined {
    const at = this.waiting.findIndex(({ connection }) => !this.owner || connection === this.owner);
    return at < 0 ? undefined : this.waiting.splice(at, 1)[0];
  }

  private serve({ connection, bytes }: Packet): void {
    if (!bytes || bytes[0] === TERMINATE) {
      if (this.owner) this.execute(protocol.serialize.query('ROLLBACK'));
      this.owner = undefined;
      return;
    }
    const answer = this.greeted.has(connection) ? this.execute(bytes) : this.greet(connection, bytes);
    if (answer.length === 0) return;
    this.owner = answer.subarray(-IDLE.length).equals(IDLE) ? undefined : connection;
    // A copy of exactly this size: a small Buffer would take its whole shared slab along.
    const copy = new Uint8Array(answer);
    connection.port.postMessage(copy, [copy.buffer]);
  }

  /** A new connection is the old session wiped clean, unless it is a guest in a session that is still in use. */
  private greet(connection: Connection, startup: Uint8Array): Buffer {
    this.greeted.add(connection);
    if (!connection.isGuest) this.execute(protocol.serialize.query('DISCARD ALL'));
    return (this.greeting ??= this.execute(startup));
  }
}
