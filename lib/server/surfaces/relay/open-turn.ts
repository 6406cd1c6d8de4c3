import { randomUUID } from 'node:crypto';
import { LIMITS } from '@/lib/contracts/limits';
import { readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { type AgentSession, agentSessionOf } from '@/lib/server/decision/gateway/agent-session';
import { contextOf } from '@/lib/server/decision/gateway/context';
import type { RunContext } from '@/lib/server/decision/gateway/feeds';
import type { Incoming } from '@/lib/server/platform/http/message';
import { Links } from './links';
import { Offers } from './offers';
import type { Outline } from './outline';
import { type Patience, patienceOf } from './patience';
import type { ConversationRoute, Dialect } from './protocols/dialect';
import type { Protocol } from './protocols/protocol';
import type { ModelRoute } from './providers/routing';
import { routeModel } from './route-model';
import { Resends } from './resends';
import { readSent, type SentRequest } from './sent-request';
import { StandingOffers } from './standing-offers';
import { parseThread, type Thread } from './thread';

/** One request of a conversation, read and placed in its run. Nothing has been logged or sent yet. */
export interface OpenTurn {
  agent: Agent;
  request: Incoming;
  dialect: Dialect;
  protocol: Protocol;
  sent: SentRequest;
  outline: Outline;
  route: ModelRoute;
  context: RunContext;
  patience: Patience;
  offers: Offers;
  session: AgentSession | undefined;
  links: Links;
  runLinks: string[];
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

export async function openTurn(
  agent: Agent,
  request: Incoming,
  dialect: Dialect,
  conversation: ConversationRoute,
  params: Record<string, string>,
): Promise<OpenTurn> {
  const claimed = contextOf(request);
  const patience = patienceOf(agent, request);
  const session = agentSessionOf(request);
  const sent = await readSent(agent, conversation, {
    bytes: await request.bytes(LIMITS.relayRequestBytes),
    params,
    query: request.query.toString(),
    workspaceId: agent.workspaceId,
    key: { id: agent.key.id, lineage_id: agent.key.lineage_id },
    enforcing: agent.key.mode === 'enforce',
    claimed,
    session: session && { isSubagent: session.isSubagent },
  });
  const { outline } = sent;
  const route = await routeModel(agent, dialect, outline.target.model);

  const links = new Links(agent, claimed);
  const runLinks = links.toRun();
  const resends = new Resends(agent, { request, claimed, outline, hashContent: () => sent.ask('hash', undefined) });
  const found = await readCarryovers(agent, [...resends.keys, ...outline.earlierLinks, ...runLinks]);
  await resends.read(found);
  const linked = found.slice(resends.keys.length).find(Boolean);
  const thread = resends.earlier?.thread ?? threadFor(claimed.run_id, linked ? parseThread(linked) : undefined);

  return {
    agent,
    request,
    dialect,
    protocol: conversation.protocol,
    sent,
    outline,
    route,
    context: { model: route.model, ...claimed, run_id: thread.run_id },
    patience,
    offers: new Offers(agent, sent, session?.family, new StandingOffers(agent, thread, outline)),
    // An approval is for the name that its call had then.
    session: resends.wasHeldBeforeUpgrade ? undefined : session,
    links,
    runLinks,
    thread,
    resends,
  };
}
