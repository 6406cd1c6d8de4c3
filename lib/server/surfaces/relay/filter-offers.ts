import { LIMITS } from '@/lib/contracts/limits';
import { loggable } from '@/lib/server/decision/gateway/context';
import { refusal } from './protocols/failure';
import type { Json } from './protocols/json';
import type { Offer, OfferFilter, Protocol } from './protocols/protocol';
import { filterSearches } from './protocols/search-fields';

export const identityOf = ({ name, group, provider_run, destination }: Offer): string =>
  [name, group, provider_run, destination].join('\0');

/** The request without the tools that `keep` refuses. Throws if it has something that cannot be inspected. */
export function filterOffers(protocol: Protocol, body: Json, enforcing: boolean, keep: OfferFilter['keep']): Json {
  const filter: OfferFilter = {
    enforcing,
    keep,
    uninspectable(what) {
      if (enforcing)
        throw refusal(400, 'not_inspectable', `Sluice cannot inspect ${loggable(what)}, so it refused the request.`);
    },
  };
  return filterSearches(protocol.filterOffers(body, filter), filter);
}

/** Each tool that a request offers, once, and the request as it is sent if the model may be shown them all. */
export function readOffers(protocol: Protocol, body: Json, enforcing: boolean): { offers: Offer[]; whole: Json } {
  const offers = new Map<string, Offer>();
  const whole = filterOffers(protocol, body, enforcing, (offer) => Boolean(offers.set(identityOf(offer), offer)));
  if (offers.size > LIMITS.relayOffers)
    throw refusal(400, 'invalid_request', `tools: a request may offer at most ${LIMITS.relayOffers}.`);
  return { offers: [...offers.values()], whole };
}
