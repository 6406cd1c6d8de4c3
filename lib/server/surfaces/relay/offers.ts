import type { Decision } from '@/lib/contracts/decisions';
import { LIMITS } from '@/lib/contracts/limits';
import type { ReasonCode } from '@/lib/engine/model/verdict';
import type { Family } from '@/lib/engine/tools/catalog/family';
import { squashName } from '@/lib/engine/tools/registry';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { loggable } from '@/lib/server/decision/gateway/context';
import { judgeOffers } from '@/lib/server/decision/gateway/offers';
import type { RunContext } from './feed';
import { refusal, RelayError } from './protocols/failure';
import type { Json } from './protocols/json';
import type { Offer, OfferFilter, Protocol, ToolCall } from './protocols/protocol';
import { filterSearches } from './protocols/search-fields';
import type { StandingOffers } from './standing-offers';
import { toolNameOf } from './tool-names';

const identityOf = ({ name, group, provider_run, destination }: Offer): string =>
  [name, group, provider_run, destination].join('\0');

interface JudgedOffer {
  tool: Offer;
  decision: Decision;
  isShown: boolean;
}

/** What denies a tool only because nobody has registered it and given the key its scope yet. */
const NOT_SET_UP: readonly ReasonCode[] = ['unknown_tool', 'missing_scope', 'read_only', 'default_verdict'];

/**
 * A removal is silent, and lasts for the conversation. So a client's tool stays if its denial is likely to pass, as a
 * freeze or the want of a registration does: its call is judged, and that denial says what to do.
 */
function mayBeShown({ provider_run }: Offer, { verdict, matches }: Decision): boolean {
  if (verdict !== 'deny') return true;
  if (provider_run) return false;
  const isUnknown = matches.some(({ reason_code }) => reason_code === 'unknown_tool');
  return matches.every(
    ({ verdict, reason_code }) =>
      verdict !== 'deny' || reason_code === 'frozen' || (isUnknown && NOT_SET_UP.includes(reason_code)),
  );
}

function withdrawn({ tool, decision: { reason, decision_id } }: JudgedOffer): RelayError {
  const message =
    `Sluice refused this model call, since the provider runs ${loggable(tool.name)} itself and it is no longer allowed. ${reason} ` +
    'Start a new conversation, or send this one without that tool.';
  return new RelayError({ ...refusal(403, 'tool_withdrawn', message, { decision_id }).failure, free: true });
}

/** The tools that a request offers. Reading them refuses, before anything is reserved, what cannot be inspected. */
export class Offers {
  private readonly offers = new Map<string, Offer>();
  private readonly whole: Json;
  private shown = new Map<string, boolean>();
  private deniedIds = new Set<string>();
  private unstoppable: JudgedOffer | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly protocol: Protocol,
    private readonly body: Json,
    private readonly family: Family | undefined,
    readonly standing: StandingOffers,
  ) {
    this.whole = this.filter((offer) => Boolean(this.offers.set(identityOf(offer), offer)));
    if (this.offers.size > LIMITS.relayOffers) {
      throw refusal(400, 'invalid_request', `tools: a request may offer at most ${LIMITS.relayOffers}.`);
    }
  }

  /** Settles which tools the model is shown. */
  async judge(context: RunContext): Promise<void> {
    if (this.offers.size === 0) return;
    const identities = [...this.offers.keys()];
    const tools = [...this.offers.values()].map((offer) => ({
      ...offer,
      name: toolNameOf(this.agent, { ...offer, family: this.family }),
    }));
    const [decisions, before] = await Promise.all([
      judgeOffers(this.agent, tools, context, 'inbound'),
      this.standing.read(identities),
    ]);
    const judged = tools.map((tool, position) => {
      const decision = decisions[position] as Decision;
      return { tool, decision, isShown: before[position] ?? mayBeShown(tool, decision) };
    });
    const denied = judged.filter(({ decision }) => decision.verdict === 'deny');
    this.deniedIds = new Set(denied.map(({ tool }) => this.idOf(tool.name)));
    this.unstoppable = denied.find(({ tool, isShown }) => isShown && tool.provider_run);
    this.shown = new Map(judged.map(({ isShown }, position) => [identities[position] as string, isShown]));
    this.standing.settle(this.shown);
  }

  /** The request to send, once it is judged. Throws if it can be made safe only by changing the conversation's tools. */
  request(): Json {
    if (this.unstoppable) throw withdrawn(this.unstoppable);
    const isShown = (identity: string): boolean => this.shown.get(identity) === true;
    return [...this.offers.keys()].every(isShown) ? this.whole : this.filter((offer) => isShown(identityOf(offer)));
  }

  /** A model may call a denied tool whether or not it was shown, and in any spelling. */
  denies(call: ToolCall): boolean {
    return this.deniedIds.has(this.idOf(toolNameOf(this.agent, call)));
  }

  private idOf(name: string): string {
    return this.agent.config.findTool(name)?.tool_id ?? squashName(name);
  }

  private filter(keep: OfferFilter['keep']): Json {
    const enforcing = this.agent.key.mode === 'enforce';
    const filter: OfferFilter = {
      enforcing,
      keep,
      uninspectable(what) {
        if (enforcing)
          throw refusal(400, 'not_inspectable', `Sluice cannot inspect ${loggable(what)}, so it refused the request.`);
      },
    };
    return filterSearches(this.protocol.filterOffers(this.body, filter), filter);
  }
}
