import { hash, randomUUID } from 'node:crypto';
import { LIMITS } from '@/lib/contracts/limits';
import { carryoverKey, readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { type AgentSession, agentSessionOf } from '@/lib/server/decision/gateway/agent-session';
import { contextOf } from '@/lib/server/decision/gateway/context';
import { holdMsOf } from '@/lib/server/decision/gateway/wait';
import type { Incoming } from '@/lib/server/platform/http/message';
import { byAuthor } from './authors';
import type { RunContext } from './feed';
import { History } from './history';
import { estimateUsage, parseRequest, routeModel } from './model-request';
import { Offers } from './offers';
import type { ConversationRoute, Dialect, Target } from './protocols/dialect';
import type { Json } from './protocols/json';
import type { Offer, Protocol } from './protocols/protocol';
import type { Usage } from './protocols/usage';
import type { ModelRoute } from './providers/routing';
import { StandingOffers } from './standing-offers';
import { type Attempt, parseAttempt, parseThread, type Thread } from './thread';

/** One request of a conversation, read and placed in its run. Nothing has been logged or sent yet. */
export interface OpenTurn {
  agent: Agent;
  request: Incoming;
  dialect: Dialect;
  protocol: Protocol;
  target: Target;
  body: Json;
  route: ModelRoute;
  context: RunContext;
  estimate: Usage;
  holdMs: number;
  offers: Offers;
  session: AgentSession | undefined;
  history: History;
  thread: Thread;
  /** What is the same in every resend of this request. */
  attemptKey: string;
  /** Left by the same request, sent before and not answered. */
  earlier: Attempt | undefined;
}

/** A run that the caller names outranks the one found; what another run has seen does not count for it. */
function threadFor(runId: string | undefined, found: Thread | undefined): Thread {
  if (found && found.run_id === (runId ?? found.run_id)) return found;
  return {
    run_id: runId ?? `run_${randomUUID().replaceAll('-', '').slice(0, 20)}`,
    seen: '',
    offers: found?.offers,
    unanswered: found?.unanswered,
  };
}

/** Whether the model may ask the client to run something. */
function offersOwnTools(protocol: Protocol, body: Json): boolean {
  const offers: Offer[] = [];
  protocol.filterOffers(body, { enforcing: false, keep: (offer) => offers.push(offer) > 0, uninspectable() {} });
  return offers.some(({ provider_run }) => !provider_run);
}

export async function openTurn(
  agent: Agent,
  request: Incoming,
  dialect: Dialect,
  conversation: ConversationRoute,
  params: Record<string, string>,
): Promise<OpenTurn> {
  const claimed = contextOf(request);
  const holdMs = holdMsOf(agent, request);
  const bytes = await request.bytes(LIMITS.relayRequestBytes);
  const text = bytes.toString();
  const body = parseRequest(text);
  const { protocol } = conversation;
  const target = conversation.target({ params, query: request.query, body });
  const route = await routeModel(agent, dialect, target.model);

  const session = agentSessionOf(request);
  const items = byAuthor(protocol.readHistory(body), session, () => offersOwnTools(protocol, body));
  const history = new History(agent, items, claimed);
  const chain = protocol.chain?.(body);
  const links = chain ? [history.linkToId(chain.id)] : history.earlierLinks();
  const attemptKey = carryoverKey(agent, 'attempt', target.path, JSON.stringify(claimed), hash('sha256', bytes));
  const [attempt, ...threads] = await readCarryovers(agent, [attemptKey, ...links, ...history.runLinks]);
  const earlier = attempt ? parseAttempt(agent, attemptKey, attempt) : undefined;
  const linked = threads.find(Boolean);
  const thread = earlier?.thread ?? threadFor(claimed.run_id, linked ? parseThread(linked) : undefined);

  return {
    agent,
    request,
    dialect,
    protocol,
    target,
    body,
    route,
    context: { run_id: thread.run_id, model: route.model, ...claimed },
    estimate: estimateUsage(protocol, body, text),
    holdMs,
    offers: new Offers(
      agent,
      protocol,
      protocol.prepare(body, (chain && thread.unanswered) ?? []),
      session?.family,
      new StandingOffers(agent, thread, history, chain !== undefined),
    ),
    session,
    history,
    thread,
    attemptKey,
    earlier,
  };
}
