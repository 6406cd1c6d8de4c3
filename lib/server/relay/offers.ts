import { LIMITS } from '@/lib/contracts/limits';
import type { Agent } from '../gateway/agent';
import { judgeOffers } from '../gateway/offers';
import { loggable } from './context';
import type { RunContext } from './feed';
import { refusal } from './protocols/dialects';
import type { Json } from './protocols/json';
import type { Offer, OfferFilter, Protocol } from './protocols/protocol';
import { toolNameOf } from './tool-names';

const identityOf = ({ name, group, provider_run, destination }: Offer): string =>
  [name, group, provider_run, destination].join('\0');

/** The tools that a request offers. Reading them refuses, before anything is reserved, what cannot be inspected. */
export class Offers {
  private readonly offers = new Map<string, Offer>();
  private readonly whole: Json;

  constructor(
    private readonly agent: Agent,
    private readonly protocol: Protocol,
    private readonly body: Json,
  ) {
    this.whole = this.filter((offer) => Boolean(this.offers.set(identityOf(offer), offer)));
    if (this.offers.size > LIMITS.relayOffers) {
      throw refusal(400, 'invalid_request', `tools: a request may offer at most ${LIMITS.relayOffers}.`);
    }
  }

  /** The request without the tools that may not be used. */
  async judge(context: RunContext): Promise<Json> {
    if (this.offers.size === 0) return this.whole;
    const tools = [...this.offers.values()].map((offer) => ({ ...offer, name: toolNameOf(this.agent, offer) }));
    const decisions = await judgeOffers(this.agent, tools, context, 'inbound');
    const removed = new Set([...this.offers.keys()].filter((_, position) => decisions[position]?.verdict === 'deny'));
    return removed.size === 0 ? this.whole : this.filter((offer) => !removed.has(identityOf(offer)));
  }

  private filter(keep: OfferFilter['keep']): Json {
    const enforcing = this.agent.key.mode === 'enforce';
    return this.protocol.filterOffers(this.body, {
      enforcing,
      keep,
      uninspectable(what) {
        if (enforcing)
          throw refusal(400, 'not_inspectable', `Sluice cannot inspect ${loggable(what)}, so it refused the request.`);
      },
    });
  }
}
