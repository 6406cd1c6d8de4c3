import { randomUUID } from 'node:crypto';
import { HOUR_MS } from '@/lib/engine/model/units';
import { type Carryover, writeCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Channel } from './channel';
import { entriesForModel, isRemoved, reworded } from './denials';
import { deniedAgain, failureReply, toFailure } from './failures';
import { awaitHeldCalls, claimCalls, isHeld } from './held-calls';
import { saidIn } from './links';
import { type Judged, ModelTurns } from './model-turns';
import { type Delivery, nextThreadCarryovers } from './next-thread';
import type { OpenTurn } from './open-turn';
import { noticeOf } from './protocols/calls';
import { type Failure, RelayError } from './protocols/failure';
import type { Json } from './protocols/json';
import { answerApprover } from './questions';
import { Reading } from './reading';
import type { Ruling } from './rulings';
import type { Attempt } from './thread';

/** How long a retry of a failed request still joins its run. */
const RETRY_WINDOW_MS = 10 * 60_000;

/** One request to a model that can call tools, from its admission to its last frame. */
export class Exchange {
  private readonly turns: ModelTurns;
  private reading: Reading;
  private shown: Delivery['shown'];
  /** Names the present turn's reply, once it is stored. */
  private kept: string | undefined;
  /** Whether a resend would find a reply, of this turn or an earlier one. */
  private isStored: boolean;

  constructor(
    private readonly turn: OpenTurn,
    private readonly channel: Channel,
  ) {
    this.turns = new ModelTurns(turn, () => this.keepAlive());
    this.reading = new Reading(turn, channel);
    this.kept = turn.resends.earlier?.held?.id;
    this.isStored = this.kept !== undefined;
    channel.headers['x-sluice-run-id'] = turn.context.run_id;
  }

  /** Never rejects. */
  async run(): Promise<void> {
    const { agent, resends, patience } = this.turn;
    const { earlier, untold } = resends;
    try {
      if (untold) await writeCarryovers(agent, resends.told());
      // A hold may have been decided since, so it is looked at once more.
      if (untold?.code === 'approval_pending') patience.holdMs = 0;
      else if (untold) throw new RelayError(untold);
      // A resend gets the reply that was held, since asking the model again would give another call.
      const held = earlier?.held;
      const recalled = held && { reply: await this.reading.replay(held), rulings: held.rulings };
      await this.conclude(recalled ?? (await this.turns.take(this.reading)));
    } catch (error) {
      await this.fail(toFailure(agent.runtime, error));
    }
  }

  private async conclude({ reply, rulings: first }: Judged): Promise<void> {
    const { turn, turns } = this;
    const decided = await awaitHeldCalls(turn, reply.calls, first, {
      keep: (rulings) => this.keep(rulings),
      answer: async (asked, at) =>
        turn.agent.key.on_deny === 'continue' && answerApprover(turn, turns, reply, asked, at),
    });
    const rulings = this.kept ? await claimCalls(turn, this.kept, reply.calls, decided) : decided;
    const differs = turns.hidden.entries.length > 0 || rulings.some(isRemoved);
    const entries = differs ? entriesForModel(turn, reply, rulings) : undefined;
    const outcomes = reworded(rulings, (explanation) => (entries ? '' : explanation));
    const delivery = { reply, rulings, outcomes, shown: this.shown };
    if (entries && rulings.length > 0 && rulings.every(isRemoved)) return this.goOn(delivery, entries);
    const { at = 0, entries: before } = turns.hidden;
    return this.deliver(entries ? { ...delivery, detour: { at, entries: [...before, ...entries] } } : delivery);
  }

  /** With no call left to run the client would take the reply for the last, so the model gets another turn. */
  private async goOn(delivery: Delivery, entries: Json[]): Promise<void> {
    const { turn, turns, channel } = this;
    const { reply, rulings, outcomes, shown } = delivery;
    // The provider has added the calls to its conversation, and wants their results even if the next turn fails.
    if (turn.outline.chain?.lasting) await writeCarryovers(turn.agent, nextThreadCarryovers(turn, delivery));
    if (turns.areUsedUp) throw deniedAgain(noticeOf(rulings.map(({ outcome }) => outcome)), rulings[0]?.decision_id);
    turns.hide(reply, entries);
    const { assembler } = this.reading;
    if (assembler) {
      this.shown = { id: shown?.id ?? reply.id, text: (shown?.text ?? '') + saidIn(reply.history(outcomes)) };
      channel.send('');
    }
    this.kept = undefined;
    this.reading = new Reading(turn, channel, assembler);
    return this.conclude(await turns.take(this.reading));
  }

  private keepAlive(): void {
    const { dialect, outline, patience } = this.turn;
    if (this.channel.isStream) {
      if (this.channel.begun) this.channel.send(dialect.keepAlive);
    } else if (patience.needsBeats) {
      if (outline.target.stream && !this.kept) this.channel.streamWith(dialect.keepAlive, patience.beatMs);
      else this.channel.padUntilAnswered(patience.beatMs);
    }
  }

  /** Stores the reply before the wait, so that a resend finds it whatever happens to this connection or process. */
  private async keep(rulings: Ruling[]): Promise<void> {
    const id = this.kept ?? randomUUID();
    const held = { id, ...this.reading.recording, rulings, hidden: this.turns.hidden };
    const lastExpiry = Math.max(...rulings.map(({ approval }) => (approval ? Date.parse(approval.expires_at) : 0)));
    // An approval given at the last moment can still be collected.
    await writeCarryovers(this.turn.agent, await this.attempt(lastExpiry + HOUR_MS, held));
    [this.kept, this.isStored] = [id, true];
    this.keepAlive();
  }

  private attempt(expiresAt: number, held?: Attempt['held']): Promise<Carryover[]> {
    const { resends, thread, outline } = this.turn;
    return resends.attempt({ thread: { ...thread, seen: outline.marks }, held }, expiresAt);
  }

  private async deliver(delivery: Delivery): Promise<void> {
    const { agent, resends } = this.turn;
    const { reply, rulings, outcomes } = delivery;
    const finished = (resends.earlier !== undefined || this.isStored) && !rulings.some(isHeld);
    await writeCarryovers(agent, [
      ...nextThreadCarryovers(this.turn, delivery),
      ...(finished ? resends.answered() : []),
    ]);
    const body = reply.render(outcomes, this.turns.hidden.spent);
    if (this.reading.assembler) return this.channel.end(body);
    this.channel.answer({
      status: 200,
      headers: { 'content-type': 'application/json', ...this.channel.headers },
      body,
    });
  }

  private async fail(failure: Failure): Promise<void> {
    const { turn, channel, reading } = this;
    const { agent, dialect, protocol, outline, resends } = turn;
    // A retry takes up the rejection that is stored, unless the model would not do without the call.
    const startsOver = this.turns.fed && (!this.isStored || failure.code === 'denied_repeatedly');
    const isTooLate = channel.begun && !channel.isStream && !failure.retry && !turn.request.signal.aborted;
    // Without these a retry starts another run, which is no reason to hide the failure itself.
    await Promise.all([
      startsOver ? this.attempt(Date.now() + RETRY_WINDOW_MS) : [],
      isTooLate ? resends.failed(failure) : [],
    ])
      .then((carryovers) => writeCarryovers(agent, carryovers.flat()))
      .catch(() => undefined);
    if (channel.isStream && channel.begun)
      channel.end((reading.assembler ?? reading.before ?? protocol.assemble(outline.settings)).fail(failure));
    else channel.answer(failureReply(dialect, failure, channel.headers));
  }
}
