import { randomUUID } from 'node:crypto';
import { HOUR_MS } from '@/lib/engine/model/units';
import { erased, type Carryover, writeCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import { writeJson } from '@/lib/server/platform/exact-json';
import { admit } from './admission';
import type { Channel } from './channel';
import { failureReply, toFailure } from './failures';
import { feedHistory, feedUntrusted } from './feed';
import { awaitHeldCalls, claimCalls, isHeld } from './held-calls';
import { ModelCall } from './model-call';
import { currentUpstream } from './model-request';
import { nextThreadCarryovers } from './next-thread';
import type { OpenTurn } from './open-turn';
import type { Failure } from './protocols/failure';
import type { ModelReply, StreamAssembler } from './protocols/protocol';
import { withoutKey } from './provider-key';
import { readReply } from './read-reply';
import { rule, ruleOnRemoved, type Ruling } from './rulings';
import { type Attempt, attemptCarryover } from './thread';
import { callProvider, type UpstreamReply } from './upstream';

/** How long a retry of a failed request still joins its run. */
const RETRY_WINDOW_MS = 10 * 60_000;

interface Judged {
  reply: ModelReply;
  rulings: Ruling[];
}

/** One request to a model that can call tools, from its admission to its last frame. */
export class Exchange {
  /** The provider's reply as it came, which is kept if one of its calls is held. */
  private readonly received: Buffer[] = [];
  private assembler: StreamAssembler | undefined;
  private fed = false;
  /** Names the reply, once it is stored. */
  private kept: string | undefined;

  constructor(
    private readonly turn: OpenTurn,
    private readonly channel: Channel,
  ) {
    this.kept = turn.earlier?.held?.id;
    channel.headers['x-sluice-run-id'] = turn.context.run_id;
  }

  /** Never rejects. */
  async run(): Promise<void> {
    try {
      const held = this.turn.earlier?.held;
      const { reply, rulings } = await (held ? this.recall(held) : this.sample());
      await this.deliver(reply, await awaitHeldCalls(this.turn, reply.calls, rulings, (held) => this.keep(held)));
    } catch (error) {
      await this.fail(toFailure(this.turn.agent.runtime, error));
    }
  }

  private async sample(): Promise<Judged> {
    const { agent, request, dialect, target, route, context, thread, estimate, earlier, offers } = this.turn;
    const call = new ModelCall(agent, {
      route,
      context,
      estimate,
      scope: 'model:chat',
      turn: true,
      retries: earlier?.count,
    });
    // Started together, so that they share one commit.
    await Promise.all([
      feedHistory(agent, context, this.turn.history, thread).then(() => (this.fed = true)),
      offers.judge(context),
      admit(agent, request, call),
    ]);

    let reply: ModelReply;
    let { upstream } = route;
    try {
      upstream = await currentUpstream(agent, dialect, route);
      reply = await this.read(
        await callProvider(agent.runtime, upstream, {
          path: target.path,
          query: target.query,
          body: writeJson(offers.request()),
          from: request,
        }),
      );
    } catch (error) {
      throw await call.fail(withoutKey(error, upstream.apiKey), this.assembler);
    }

    // What the provider's own tools fetched may have planted a call in this same reply.
    if (reply.results.length > 0)
      await Promise.all(reply.results.map((result) => feedUntrusted(agent, context, result)));
    const generated = this.assembler?.generated ?? this.received.reduce((sum, { length }) => sum + length, 0);
    const [, ...rulings] = await Promise.all([
      call.settle({ usage: reply.usage, generated }),
      ...reply.calls.map((each) => (offers.denies(each) ? ruleOnRemoved : rule)(agent, context, each)),
    ]);
    return { reply, rulings };
  }

  private read({ contentType, headers, chunks }: UpstreamReply): Promise<ModelReply> {
    Object.assign(this.channel.headers, headers);
    const streamed = contentType.includes('event-stream') || (this.turn.target.stream && !contentType.includes('json'));
    return this.assemble(this.recorded(chunks), streamed);
  }

  private async *recorded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.received.push(chunk);
      yield chunk;
    }
  }

  private async assemble(chunks: AsyncIterable<Buffer> | Buffer[], streamed: boolean): Promise<ModelReply> {
    const reply = await this.parse(chunks, streamed);
    for (const call of reply.calls) call.family = this.turn.session?.family;
    return reply;
  }

  private parse(chunks: AsyncIterable<Buffer> | Buffer[], streamed: boolean): Promise<ModelReply> {
    const { dialect, protocol, body } = this.turn;
    if (!streamed) return readReply(protocol, body, chunks);
    const assembler = (this.assembler = protocol.assemble(body));
    this.channel.keepAliveWith(dialect.keepAlive);
    return readReply(protocol, body, chunks, {
      assembler,
      send: (frames, isLast) => (isLast ? this.channel.defer(frames) : this.channel.send(frames)),
    });
  }

  /** A resend gets the reply that was held, since asking the model again would give another call. */
  private async recall({ reply, streamed, rulings }: NonNullable<Attempt['held']>): Promise<Judged> {
    this.received.push(Buffer.from(reply, 'base64'));
    return { reply: await this.assemble(this.received, streamed), rulings };
  }

  /** Stores the reply before the wait, so that a resend finds it whatever happens to this connection or process. */
  private async keep(rulings: Ruling[]): Promise<void> {
    const id = this.kept ?? randomUUID();
    const held = {
      id,
      reply: Buffer.concat(this.received).toString('base64'),
      streamed: Boolean(this.assembler),
      rulings,
    };
    const lastExpiry = Math.max(...rulings.map(({ approval }) => (approval ? Date.parse(approval.expires_at) : 0)));
    // An approval given at the last moment can still be collected.
    await writeCarryovers(this.turn.agent, [this.attemptCarryover(lastExpiry + HOUR_MS, held)]);
    this.kept = id;
    if (this.channel.begun) this.channel.send(this.turn.dialect.keepAlive);
  }

  private attemptCarryover(expiresAt: number, held?: Attempt['held']): Carryover {
    const { agent, attemptKey, thread, history, earlier } = this.turn;
    const attempt = { thread: { ...thread, seen: history.seen() }, count: (earlier?.count ?? 0) + 1, held };
    return attemptCarryover(agent, attemptKey, attempt, expiresAt);
  }

  private async deliver(reply: ModelReply, judged: Ruling[]): Promise<void> {
    const { agent, attemptKey, earlier } = this.turn;
    const rulings = this.kept ? await claimCalls(this.turn, this.kept, reply.calls, judged) : judged;
    const finished = (earlier !== undefined || this.kept) && !rulings.some(isHeld);
    await writeCarryovers(agent, [
      ...nextThreadCarryovers(this.turn, reply, rulings),
      ...(finished ? [erased(attemptKey)] : []),
    ]);
    const body = reply.render(rulings.map(({ outcome }) => outcome));
    if (this.assembler) return this.channel.end(body);
    this.channel.answer({
      status: 200,
      headers: { 'content-type': 'application/json', ...this.channel.headers },
      body,
    });
  }

  private async fail(failure: Failure): Promise<void> {
    const { agent, dialect } = this.turn;
    if (this.fed && !this.kept) {
      // Without it a retry starts another run, which is no reason to hide the failure itself.
      await writeCarryovers(agent, [this.attemptCarryover(Date.now() + RETRY_WINDOW_MS)]).catch(() => undefined);
    }
    if (this.assembler && this.channel.begun) this.channel.end(this.assembler.fail(failure));
    else this.channel.answer(failureReply(dialect, failure, this.channel.headers));
  }
}
