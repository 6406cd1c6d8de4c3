import { LIMITS } from '@/lib/contracts/limits';
import { writeJson } from '@/lib/server/platform/exact-json';
import { admit } from './admission';
import { readDetours, type StoredDetour } from './detours';
import { feedHistory, feedUntrusted } from './feed';
import { saidIn } from './history';
import { ModelCall } from './model-call';
import { currentUpstream, estimateInputTokens } from './model-request';
import type { OpenTurn } from './open-turn';
import { addCounts } from './protocols/add-counts';
import type { Json } from './protocols/json';
import type { ModelReply } from './protocols/protocol';
import { withoutKey } from './provider-key';
import { Reading } from './reading';
import { restoreDetours } from './restore';
import { rule, ruleOnRemoved, type Ruling } from './rulings';
import { sendTurn } from './send-turn';
import type { Hidden } from './thread';

export interface Judged {
  reply: ModelReply;
  rulings: Ruling[];
}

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
    const { protocol, body } = this.turn;
    if (this.areUsedUp || protocol.chain?.(body)?.lasting) return undefined;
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
    const { agent, request, dialect, route, context, thread, resends, offers } = turn;
    const unseen = [...(this.detours ??= await readDetours(turn)).flatMap(({ entries }) => entries), ...added];
    const input_tokens = turn.estimate.tokens.input_tokens + (unseen.length && estimateInputTokens(writeJson(unseen)));
    const estimate = { ...turn.estimate, tokens: { ...turn.estimate.tokens, input_tokens } };
    const retries = added.length === 0 ? resends.earlier?.count : undefined;
    const call = new ModelCall(agent, { route, context, estimate, scope: 'model:chat', turn: true, retries });
    // Started together, so that they share one commit.
    await Promise.all([
      this.fed || feedHistory(agent, context, turn.history, thread).then(() => (this.fed = true)),
      (this.offersJudged ??= offers.judge(context)),
      admit(agent, request, call, { holdMs: turn.patience.holdMs, onHold }),
    ]);

    let reply: ModelReply;
    let { upstream } = route;
    try {
      upstream = await currentUpstream(agent, dialect, route);
      const unrestored = (): Json | undefined => (this.dropDetours() ? this.requestWith(added, choice) : undefined);
      reply = await reading.read(await sendTurn(turn, upstream, this.requestWith(added, choice), unrestored));
    } catch (error) {
      throw await call.fail(withoutKey(error, upstream.apiKey), reading.assembler);
    }
    // What the provider's own tools fetched may have planted a call in this same reply.
    if (reply.results.length > 0)
      await Promise.all(reply.results.map((result) => feedUntrusted(agent, context, result)));
    return { reply, settle: () => call.settle({ usage: reply.usage, generated: reading.generated }) };
  }

  private dropDetours(): boolean {
    this.turn.thread.detours = undefined;
    return Boolean(this.detours?.splice(0).length);
  }

  private requestWith(added: Json[], choice: 'none' | undefined): Json {
    const { protocol, body, offers } = this.turn;
    const { transcript } = protocol;
    const asked = offers.request();
    if (!transcript) return asked;
    this.hidden.at = transcript.entriesOf(asked).length;
    const request = this.detours?.length ? restoreDetours(protocol, transcript, asked, this.detours) : asked;
    if (added.length === 0) return request;
    // A conversation that the provider keeps has all but the last results already.
    const entries = protocol.chain?.(body)?.lasting
      ? added.slice(added.findLastIndex(transcript.isModels) + 1)
      : [...transcript.entriesOf(request), ...added];
    const further = transcript.withEntries(request, entries);
    return (choice ?? transcript.forcesTool(request)) ? transcript.withToolChoice(further, choice ?? 'auto') : further;
  }
}
