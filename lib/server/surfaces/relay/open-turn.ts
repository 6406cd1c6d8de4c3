import { randomUUID } from 'node:crypto';
import { LIMITS } from '@/lib/contracts/limits';
import { readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { type AgentSession, agentSessionOf } from '@/lib/server/decision/gateway/agent-session';
import { contextOf } from '@/lib/server/decision/gateway/context';
import type { Incoming } from '@/lib/server/platform/http/message';
import { byAuthor } from './authors';
import type { RunContext } from './feed';
import { History } from './history';
import { estimateUsage, parseRequest, routeModel } from './model-request';
import { Offers } from './offers';
import { type Patience, patienceOf } from './patience';
import type { ConversationRoute, Dialect, Target } from './protocols/dialect';
import type { Json } from './protocols/json';
import type { Offer, Protocol } from './protocols/protocol';
import type { Usage } from './protocols/usage';
import type { ModelRoute } from './providers/routing';
import { Resends } from './resends';
import { StandingOffers } from './standing-offers';
import { parseThread, type Thread } from './thread';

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
  patience: Patience;
  offers: Offers;
  session: AgentSession | undefined;
  history: History;
  thread: Thread;
  resends: Resends;
}

/** A run that the caller names outranks the one found; what another run has seen does not count for it. */
function threadFor(runId: string | undefined, found: Thread | undefined): Thread {
  if (found && found.run_id === (runId ?? found.run_id)) return found;
  return {
    run_id: runId ?? `run_${randomUUID().replaceAll('-', '').slice(0, 20)}`,
    seen: '',
    offers: found?.offers,
    unanswered: found?.unanswered,
    replyId: found?.replyId,
    detours: found?.detours,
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
  const patience = patienceOf(agent, request);
  const bytes = await request.bytes(LIMITS.relayRequestBytes);
  const text = bytes.toString();
  const sent = parseRequest(text);
  const { protocol } = conversation;
  const target = conversation.target({ params, query: request.query, body: sent });
  const { body = sent } = target;
  const route = await routeModel(agent, dialect, target.model);

  const session = agentSessionOf(request);
  const items = byAuthor(protocol.readHistory(body), session, () => offersOwnTools(protocol, body));
  const history = new History(agent, items, claimed);
  const chain = protocol.chain?.(body);
  const links = chain ? [history.linkToId(chain.id)] : history.earlierLinks();
  const resends = new Resends(agent, { request, path: target.path, claimed, bytes, body, items });
  const found = await readCarryovers(agent, [...resends.keys, ...links, ...history.runLinks]);
  await resends.read(found);
  const linked = found.slice(resends.keys.length).find(Boolean);
  const thread = resends.earlier?.thread ?? threadFor(claimed.run_id, linked ? parseThread(linked) : undefined);
  const chained =
    chain?.lasting === false && thread.replyId ? protocol.transcript?.chainedTo?.(body, thread.replyId) : undefined;

  return {
    agent,
    request,
    dialect,
    protocol,
    target,
    body,
    route,
    context: { model: route.model, ...claimed, run_id: thread.run_id },
    estimate: estimateUsage(protocol, body, text),
    patience,
    offers: new Offers(
      agent,
      protocol,
      protocol.prepare(chained ?? body, (chain && thread.unanswered) ?? []),
      session?.family,
      new StandingOffers(agent, thread, history, chain !== undefined),
    ),
    // An approval is for the name that its call had then.
    session: resends.wasHeldBeforeUpgrade ? undefined : session,
    history,
    thread,
    resends,
  };
}
