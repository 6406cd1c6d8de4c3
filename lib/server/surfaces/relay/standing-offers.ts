import { LRUCache } from 'lru-cache';
import { type Carryover, readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import type { Outline } from './outline';
import { type Thread, THREAD_LIFE_MS } from './thread';

const MARK_LENGTH = 8;
const ENTRY = new RegExp(`[+-].{${MARK_LENGTH}}`, 'g');

/** Agents offer the same tools on every turn. */
const marks = new LRUCache<string, { keyring: Keyring; mark: string }>({
  maxSize: 1_000_000,
  sizeCalculation: (_, identity) => 100 + identity.length,
});

/**
 * Which of a conversation's tools its model has been shown, and which it has not. A change to that spoils the provider's
 * prompt cache, and makes it refuse thinking that is bound to the list. So the first answer for each tool stands.
 */
export class StandingOffers {
  private isOpening = false;

  constructor(
    private readonly agent: Agent,
    private readonly thread: Thread,
    private readonly outline: Pick<Outline, 'continues' | 'openingLink'>,
  ) {}

  /** For each tool, whether it was shown; undefined if it is new to the conversation. */
  async read(identities: string[]): Promise<(boolean | undefined)[]> {
    const { continues, openingLink } = this.outline;
    const stored = continues ? (this.thread.offers ?? (await readCarryovers(this.agent, [openingLink]))[0]) : undefined;
    this.isOpening = stored === undefined;
    const shown = new Map(stored?.match(ENTRY)?.map((entry) => [entry.slice(1), entry.startsWith('+')]));
    return identities.map((identity) => shown.get(this.markOf(identity)));
  }

  /** The thread takes them to the next turn, and to a resend of this one. */
  settle(shown: Map<string, boolean>): void {
    this.thread.offers = [...shown].map(([identity, is]) => (is ? '+' : '-') + this.markOf(identity)).join('');
  }

  carryovers(): Carryover[] {
    const { offers: value } = this.thread;
    const key = this.outline.openingLink;
    return this.isOpening && value ? [{ key, value, expiresAt: Date.now() + THREAD_LIFE_MS }] : [];
  }

  private markOf(identity: string): string {
    const { keyring } = this.agent.runtime;
    const known = marks.get(identity);
    if (known?.keyring === keyring) return known.mark;
    const mark = keyring.digest('turn', `offer\0${identity}`).slice(0, MARK_LENGTH);
    marks.set(identity, { keyring, mark });
    return mark;
  }
}
