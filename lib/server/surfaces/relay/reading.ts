import type { Channel } from './channel';
import type { OpenTurn } from './open-turn';
import type { ModelReply, StreamAssembler } from './protocols/protocol';
import { brokenReply } from './protocols/read-stream';
import { readReply } from './read-reply';
import type { Recording } from './thread';
import type { UpstreamReply } from './upstream';

/** One reply of the provider's on its way in. With a channel, whatever needs no verdict goes on to the client. */
export class Reading {
  assembler: StreamAssembler | undefined;
  private readonly received: Buffer[] = [];

  /** `before` read the stream that this one goes on from. */
  constructor(
    private readonly turn: OpenTurn,
    private readonly channel?: Channel,
    readonly before?: StreamAssembler,
  ) {}

  /** Characters so far, for charging a reply that reports no usage. */
  get generated(): number {
    return this.assembler?.generated ?? this.received.reduce((sum, { length }) => sum + length, 0);
  }

  get recording(): Recording {
    return { reply: Buffer.concat(this.received).toString('base64'), streamed: Boolean(this.assembler) };
  }

  read({ contentType, headers, chunks }: UpstreamReply): Promise<ModelReply> {
    if (this.channel) Object.assign(this.channel.headers, headers);
    const streamed =
      contentType.includes('event-stream') || (this.turn.outline.target.stream && !contentType.includes('json'));
    return this.assemble(this.recorded(chunks), streamed);
  }

  replay({ reply, streamed }: Recording): Promise<ModelReply> {
    this.received.push(Buffer.from(reply, 'base64'));
    return this.assemble(this.received, streamed);
  }

  private async *recorded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.received.push(chunk);
      yield chunk;
    }
  }

  private async assemble(chunks: AsyncIterable<Buffer> | Buffer[], streamed: boolean): Promise<ModelReply> {
    const { turn, channel } = this;
    const { dialect, protocol, session } = turn;
    const { settings } = turn.outline;
    if (channel?.begun && channel.isStream !== streamed)
      throw brokenReply(`The provider answered ${streamed ? 'with' : 'without'} a stream, unlike what was asked.`);
    const assembler = (this.assembler = streamed ? (this.before?.next?.() ?? protocol.assemble(settings)) : undefined);
    if (assembler) channel?.streamWith(dialect.keepAlive, turn.patience.beatMs);
    const send = (frames: string, isLast: boolean): void => (isLast ? channel?.defer(frames) : channel?.send(frames));
    const reply = await readReply(protocol, settings, chunks, assembler && { assembler, send });
    for (const call of reply.calls) call.family = session?.family;
    return reply;
  }
}
