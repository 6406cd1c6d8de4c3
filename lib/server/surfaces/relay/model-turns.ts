import { LIMITS } from '@/lib/contracts/limits';
import { feedAll } from '@/lib/server/decision/gateway/feeds';
import { writeJson } from '@/lib/server/platform/exact-json';
import { admit } from './admission';
import { readDetours, type StoredDetour } from './detours';
import type { Edits } from './edit-request';
import { feedOf } from './feed';
import { saidIn } from './links';
import { ModelCall } from './model-call';
import { estimateInputTokens } from './model-request';
import type { OpenTurn } from './open-turn';
import { addCounts } from './protocols/add-counts';
import type { Json } from './protocols/json';
import type { ModelReply } from './protocols/protocol';
import { withoutKey } from './provider-key';
import type { Upstream } from './providers/routing';
import { currentUpstream } from './route-model';
import { Reading } from './reading';
import { rule, ruleOnRemoved, type Ruling } from './rulings';
import { isRefusal, sendTurn } from './send-turn';
import type { Hidden } from './thread';
import type { UpstreamReply } from './upstream';

export interface Judged {
  reply: ModelReply;
  rulings: Ruling[];
}

const unlessEmpty = <Item>(list: Item[] | undefined): Item[] | undefined => (list?.length ? list : undefined);

/** The calls to the model that answer one request: the first, and any that the client does not see. Each is admitted and charged. */
export class ModelTurns {
  readonly hidden: Hidden;
  /** Whether provenance has read the request. */
  fed: boolean;
  private detours: StoredDetour[] | undefined;
  private offersJudged: Promise<void> | undefined;

  constructor(
    private readonly turn: OpenTurn,
    private readonly onHold: () => void,
  ) {
    const held = turn.resends.earlier?.held;
    this.hidden = held?.hidden ?? { turns: 0, entries: [] };
    this.fed = held !== undefined;
  }

  get areUsedUp(): boolean {
    return this.hidden.turns >= LIMITS.relayFurtherTurns;
  }

  /** Makes a reply and its calls' results part of the next turn's request. */
  hide(reply: ModelReply, entries: Json[]): void {
    this.hidden.entries.push(...entries);
    this.count(reply);
  }

  async take(reading: Reading): Promise<Judged> {
    const { agent, context, offers } = this.turn;
    const { reply, settle } = await this.call(reading, this.hidden.entries);
    const [, ...rulings] = await Promise.all([
      settle(),
      ...reply.calls.map((each) => (offers.denies(each) ? ruleOnRemoved : rule)(agent, context, each)),
    ]);
    return { reply, rulings };
  }

  /** What the model says to these entries, in a turn that leaves no mark on the conversation, if there can be one. */
  async aside(entries: Json[]): Promise<string | undefined> {
    if (this.areUsedUp || this.turn.outline.chain?.lasting) return undefined;
    const { reply, settle } = await this.call(new Reading(this.turn), [...this.hidden.entries, ...entries], 'none');
    this.count(reply);
    await settle();
    return saidIn(reply.history(reply.calls.map(() => ({ removed: '' }))));
  }

  private count({ reported }: ModelReply): void {
    this.hidden.turns++;
    this.hidden.spent = addCounts(this.hidden.spent, reported);
  }

  private async call(
    reading: Reading,
    added: Json[],
    choice?: 'none',
  ): Promise<{ reply: ModelReply; settle(): Promise<void> }> {
    const { turn, onHold } = this;
    const { agent, request, dialect, route, context, thread, resends, offers, outline } = turn;
    const unseen = [...(this.detours ??= await readDetours(turn)).flatMap(({ entries }) => entries), ...added];
    const input_tokens =
      outline.estimate.tokens.input_tokens + (unseen.length && estimateInputTokens(writeJson(unseen)));
    const estimate = { ...outline.estimate, tokens: { ...outline.estimate.tokens, input_tokens } };
    const retries = added.length === 0 ? resends.earlier?.count : undefined;
    const call = new ModelCall(agent, { route, context, estimate, scope: 'model:chat', turn: true, retries });
    const feeds = this.fed ? undefined : await turn.sent.ask('feeds', thread.seen);
    const decisions = new Map(thread.decisions);
    // Started together, so that they share one commit.
    await Promise.all([
      feeds && feedAll(agent, context, feeds, { decisions }).then(() => (this.fed = true)),
      (this.offersJudged ??= offers.judge(context)),
      admit(agent, request, call, { holdMs: turn.patience.holdMs, onHold }),
    ]);

    let reply: ModelReply;
    let { upstream } = route;
    try {
      upstream = await currentUpstream(agent, dialect, route);
      reply = await reading.read(await this.send(upstream, added, choice));
    } catch (error) {
      throw await call.fail(withoutKey(error, upstream.apiKey), reading.assembler);
    }
    // What the provider's own tools fetched may have planted a call in this same reply.
    if (reply.results.length > 0) await feedAll(agent, context, [reply.results.map((result) => feedOf(result))]);
    return { reply, settle: () => call.settle({ usage: reply.usage, generated: reading.generated }) };
  }

  private async send(upstream: Upstream, added: Json[], choice: 'none' | undefined): Promise<UpstreamReply> {
    const { outline, thread, offers } = this.turn;
    const edits: Edits = {
      chainedTo: outline.chain?.lasting === false ? thread.replyId : undefined,
      unanswered: outline.chain && unlessEmpty(thread.unanswered),
      shown: offers.toShow(),
      detours: unlessEmpty(this.detours),
      added: unlessEmpty(added),
      choice,
    };
    try {
      const { reply, entries } = await sendTurn(this.turn, upstream, edits);
      this.hidden.at = entries;
      return reply;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // The turns that were put back may be what the provider refuses.
      thread.detours = undefined;
      this.detours = [];
      if (!edits.detours) throw error;
      return this.send(upstream, added, choice);
    }
  }
}
