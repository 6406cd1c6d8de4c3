import type { CallContext } from '@/lib/contracts/decisions';
import { DAY_MS } from '@/lib/engine/model/units';
import { type Carryover, carryoverKey, erased, readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { contextOf } from '@/lib/server/decision/gateway/context';
import type { Incoming } from '@/lib/server/platform/http/message';
import type { Outline } from './outline';
import type { Failure } from './protocols/failure';
import { type Attempt, sealed, unsealed } from './thread';

/** An SDK sends a request again within eight seconds of a cut. */
const FAILURE_LIFE_MS = 10_000;
/** Longer than any attempt is stored. */
const HINT_LIFE_MS = 31 * DAY_MS;

/** The only headers from which version 0.1.0 read who is calling. */
const FIRST_HEADERS = /^x-(?:sluice|claude-code)-/;

interface Sending {
  request: Incoming;
  claimed: CallContext;
  outline: Outline;
  hashContent(): Promise<string>;
}

/**
 * What one sending of a request leaves for the next. A request is known by its content, whatever its spacing and the order
 * of its fields. That is costly to work out, so a hint under a rough likeness says when to.
 */
export class Resends {
  /** Left by the same request, sent before and not answered. */
  earlier: Attempt | undefined;
  /** How it has just failed, too late for a status. */
  untold: Failure | undefined;
  /** To look up, and give to `read`: the hint, and the bytes, by which version 0.1.0 filed an attempt. */
  readonly keys: [hint: string, bytes: string];
  /** Empty until it is needed. */
  private key = '';
  private readonly keyOf: (digest: string, caller?: CallContext) => string;
  private readonly hashContent: Sending['hashContent'];

  constructor(
    private readonly agent: Agent,
    { request, claimed, outline: { target, likeness, bytesHash }, hashContent }: Sending,
  ) {
    this.hashContent = hashContent;
    this.keyOf = (digest, caller = claimed) =>
      carryoverKey(agent, 'attempt', target.path, JSON.stringify(caller), digest);
    const firstClaimed = contextOf({ header: (name) => (FIRST_HEADERS.test(name) ? request.header(name) : undefined) });
    this.keys = [this.keyOf(likeness), this.keyOf(bytesHash, firstClaimed)];
  }

  get wasHeldBeforeUpgrade(): boolean {
    return this.key === this.keys[1] && this.earlier?.held !== undefined;
  }

  async read([hint, byBytes]: (string | undefined)[]): Promise<void> {
    if (byBytes) this.key = this.keys[1];
    else if (!hint) return;
    await this.findKey();
    const [attempt, failure] = await readCarryovers(this.agent, [this.key, this.failureKey]);
    this.earlier = unsealed(this.agent, this.key, attempt);
    this.untold = unsealed(this.agent, this.failureKey, failure);
  }

  async attempt(attempt: Omit<Attempt, 'count'>, expiresAt: number): Promise<Carryover[]> {
    await this.findKey();
    return [
      this.hint(),
      sealed(this.agent, this.key, { ...attempt, count: (this.earlier?.count ?? 0) + 1 }, expiresAt),
    ];
  }

  /** Once an attempt has been read or stored. */
  answered(): Carryover[] {
    return [erased(this.key)];
  }

  async failed(failure: Failure): Promise<Carryover[]> {
    await this.findKey();
    return [this.hint(), sealed(this.agent, this.failureKey, failure, Date.now() + FAILURE_LIFE_MS)];
  }

  told(): Carryover[] {
    return [erased(this.failureKey)];
  }

  private async findKey(): Promise<void> {
    this.key ||= this.keyOf(await this.hashContent());
  }

  private get failureKey(): string {
    return `${this.key}!`;
  }

  private hint(): Carryover {
    return { key: this.keys[0], value: 'sent', expiresAt: Date.now() + HINT_LIFE_MS };
  }
}
