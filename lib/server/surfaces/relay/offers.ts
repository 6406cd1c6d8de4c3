import type { Decision } from '@/lib/contracts/decisions';
import type { ReasonCode } from '@/lib/engine/model/verdict';
import type { Family } from '@/lib/engine/tools/catalog/family';
import { squashName } from '@/lib/engine/tools/registry';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { loggable } from '@/lib/server/decision/gateway/context';
import type { RunContext } from '@/lib/server/decision/gateway/feeds';
import { judgeOffers } from '@/lib/server/decision/gateway/offers';
import { identityOf } from './filter-offers';
import { refusal, RelayError } from './protocols/failure';
import type { Offer, ToolCall } from './protocols/protocol';
import type { SentRequest } from './sent-request';
import type { StandingOffers } from './standing-offers';
import { toolNameOf } from './tool-names';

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

/** The verdicts on the tools that a request offers. */
export class Offers {
  private readonly identities: string[];
  private shown = new Map<string, boolean>();
  private deniedIds = new Set<string>();
  private unstoppable: JudgedOffer | undefined;

  constructor(
    private readonly agent: Agent,
    private readonly sent: SentRequest,
    private readonly family: Family | undefined,
    readonly standing: StandingOffers,
  ) {
    this.identities = sent.outline.offers.map(identityOf);
  }

  /** Settles which tools the model is shown. */
  async judge(context: RunContext): Promise<void> {
    const { agent, sent, family, identities } = this;
    if (identities.length === 0) return;
    const tools = sent.outline.offers.map(({ name, group, provider_run, destination }) => ({
      name: toolNameOf(agent, { name, group, family }),
      provider_run,
      destination,
    }));
    const [decisions, before] = await Promise.all([
      judgeOffers(agent, tools, context, 'inbound', (positions) => sent.ask('definitions', positions)),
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

  /**
   * The identities of the tools to show, once they are judged, or undefined for all.
   * Throws if the request can be made safe only by changing the conversation's tools.
   */
  toShow(): string[] | undefined {
    if (this.unstoppable) throw withdrawn(this.unstoppable);
    const shown = this.identities.filter((identity) => this.shown.get(identity));
    return shown.length < this.identities.length ? shown : undefined;
  }

  /** A model may call a denied tool whether or not it was shown, and in any spelling. */
  denies(call: ToolCall): boolean {
    return this.deniedIds.has(this.idOf(toolNameOf(this.agent, call)));
  }

  private idOf(name: string): string {
    return this.agent.config.findTool(name)?.tool_id ?? squashName(name);
  }
}
