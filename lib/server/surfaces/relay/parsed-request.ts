import { hash } from 'node:crypto';
import type { CallContext } from '@/lib/contracts/decisions';
import type { KeyOwner } from '@/lib/server/decision/carryovers/carryovers';
import type { AgentSession } from '@/lib/server/decision/gateway/agent-session';
import { type FeedPage, inPages } from '@/lib/server/decision/gateway/feeds';
import { hashJson } from '@/lib/server/decision/gateway/hash-json';
import { definitionOf } from '@/lib/server/decision/gateway/offers';
import type { Payload } from '@/lib/server/decision/ledger/payloads';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { byAuthor } from './authors';
import type { Body } from './body/whole';
import { type Edits, withHiddenTurns, withOffers } from './edit-request';
import { feedsOf } from './feed';
import { readOffers } from './filter-offers';
import { History } from './history';
import { Links } from './links';
import { estimateUsage, modelIn } from './model-request';
import type { Outline } from './outline';
import type { ConversationRoute, Target } from './protocols/dialect';
import type { Failure } from './protocols/failure';
import type { Json } from './protocols/json';
import type { Offer, Protocol } from './protocols/protocol';

/** All that reading a request depends on, as plain data. */
export interface Sending {
  bytes: Uint8Array;
  params: Record<string, string>;
  query: string;
  workspaceId: string;
  key: KeyOwner['key'];
  enforcing: boolean;
  claimed: CallContext;
  session: Pick<AgentSession, 'isSubagent'> | undefined;
}

/** A request as the provider gets it. */
export interface Written {
  body: string | Uint8Array;
  /** How many entries the client's own request has. */
  entries: number | undefined;
}

/** Whether the model may ask the client to run something. */
function offersOwnTools(protocol: Protocol, body: Json): boolean {
  const offers: Offer[] = [];
  protocol.filterOffers(body, { enforcing: false, keep: (offer) => offers.push(offer) > 0, uninspectable() {} });
  return offers.some(({ provider_run }) => !provider_run);
}

/** Everything that takes longer for a longer request. It does no I/O, so that any thread can do it. */
export class ParsedRequest {
  readonly history: History;
  private readonly protocol: Protocol;
  private readonly target: Target;
  private readonly body: Json;
  private readonly offered: ReturnType<typeof readOffers>;

  constructor(
    private readonly keyring: Keyring,
    { protocol, target }: ConversationRoute,
    private readonly sending: Sending,
    private readonly sent: Body,
  ) {
    const { params, query, session, enforcing } = sending;
    this.protocol = protocol;
    this.target = target({ params, query: new URLSearchParams(query), body: sent.value });
    const body = (this.body = this.target.body ?? sent.value);
    const items = byAuthor(protocol.readHistory(body), session, () => offersOwnTools(protocol, body));
    this.history = new History(keyring, items);
    this.offered = readOffers(protocol, protocol.prepare(body, []), enforcing);
  }

  outline(): Outline {
    const { keyring, protocol, body, history, sending } = this;
    const { model, stream, path, query } = this.target;
    const links = new Links({ runtime: { keyring }, key: sending.key }, sending.claimed);
    const chain = protocol.chain?.(body);
    const link = chain && links.toId(chain.id);
    const typed = history.items.flatMap((item) => (item.role === 'user' ? item.text : []));
    return {
      target: { model: modelIn(model), stream, path, query },
      settings: protocol.settings(body),
      estimate: estimateUsage(protocol, body, this.sent.size),
      offers: this.offered.offers.map(({ name, group, provider_run, destination }) => ({
        name,
        group,
        provider_run,
        destination,
      })),
      chain: link ? { link, lasting: chain.lasting } : undefined,
      isContinuable: protocol.continuable?.(body) ?? false,
      continues: chain !== undefined || history.newsAt > 0,
      earlierLinks: link ? [link] : history.earlierLinks(links),
      openingLink: links.toOpening(typed[0] ?? ''),
      marks: history.seen(),
      lead: history.lead(),
      likeness: `${history.items.length} ${typed.at(-1)?.slice(-200) ?? ''}`,
      bytesHash: hash('sha256', sending.bytes),
    };
  }

  /** What provenance has yet to read. */
  feeds(seen: string): FeedPage[] {
    return inPages(feedsOf(this.history, seen));
  }

  /** Those of the offers at these positions, as the log keeps them. */
  definitions(positions: number[]): Payload[] {
    return positions.map((at) =>
      definitionOf(this.keyring, this.sending.workspaceId, this.offered.offers[at] as Offer),
    );
  }

  write(edits: Edits): Written {
    const asked = this.asked(edits);
    const entries = this.protocol.transcript?.entriesOf(asked).length;
    return { body: this.sent.write(withHiddenTurns(this.protocol, asked, edits)), entries };
  }

  /** The same without what the relay adds to every request, if that is what the provider refused. */
  writePlainer({ edits, refusal }: { edits: Edits; refusal: Failure }): Written['body'] | undefined {
    const { protocol, body } = this;
    const plainer = protocol.withoutAdditions?.(withHiddenTurns(protocol, this.asked(edits), edits), body, refusal);
    return plainer && this.sent.write(plainer);
  }

  /** The same whatever its spacing and the order of its fields. */
  hash(): string {
    return hashJson(this.body);
  }

  private asked(edits: Edits): Json {
    if (!edits.chainedTo && !edits.unanswered && !edits.shown) return this.offered.whole;
    return withOffers(this.protocol, this.body, this.sending.enforcing, edits);
  }
}
