import { carryoverKey, type Carryover, readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { History } from './history';
import { type Thread, THREAD_LIFE_MS } from './thread';

const MARK_LENGTH = 8;
const ENTRY = new RegExp(`[+-].{${MARK_LENGTH}}`, 'g');

/**
 * Which of a conversation's tools its model has been shown, and which it has not. A change to that spoils the provider's
 * prompt cache, and makes it refuse thinking that is bound to the list. So the first answer for each tool stands.
 */
export class StandingOffers {
  private readonly continues: boolean;
  /** Finds a conversation whose replies are not recognised, as when each of its turns names another run. */
  private readonly openingLink: string;
  private isOpening = false;

  /** `isChained` if the provider keeps the conversation's earlier turns. */
  constructor(
    private readonly agent: Agent,
    private readonly thread: Thread,
    { items }: History,
    isChained: boolean,
  ) {
    this.continues = isChained || items.some(({ role }) => role === 'assistant' || role === 'call');
    const first = items.find(({ role }) => role === 'user');
    this.openingLink = carryoverKey(agent, 'opening', first?.role === 'user' ? first.text : '');
  }

  /** For each tool, whether it was shown; undefined if it is new to the conversation. */
  async read(identities: string[]): Promise<(boolean | undefined)[]> {
    const stored = this.continues
      ? (this.thread.offers ?? (await readCarryovers(this.agent, [this.openingLink]))[0])
      : undefined;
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
    return this.isOpening && value ? [{ key: this.openingLink, value, expiresAt: Date.now() + THREAD_LIFE_MS }] : [];
  }

  private markOf(identity: string): string {
    return this.agent.runtime.keyring.digest('turn', `offer\0${identity}`).slice(0, MARK_LENGTH);
  }
}
