import { messages } from '@/lib/server/surfaces/relay/protocols/anthropic/messages';
import { chat } from '@/lib/server/surfaces/relay/protocols/openai/chat';
import { responses } from '@/lib/server/surfaces/relay/protocols/openai/responses';
import type { Outcome, Protocol, ToolCall } from '@/lib/server/surfaces/relay/protocols/protocol';
import { readStream } from '@/lib/server/surfaces/relay/protocols/read-stream';
import type { ProtocolName } from './replies';

export const PROTOCOLS: Record<ProtocolName, Protocol> = { chat, responses, messages };

type Judge = (call: ToolCall, position: number) => Outcome;

export const allow: Judge = (call) => (call.arguments ? { arguments: call.arguments } : { removed: 'Unreadable.' });
export const deny: Judge = () => ({ removed: 'Blocked.' });

/** Cuts bytes into pieces of the given sizes, used in turn. */
export function cut(text: string | Buffer, sizes: number[]): Buffer[] {
  const bytes = Buffer.from(text);
  const pieces: Buffer[] = [];
  for (let at = 0; at < bytes.length;)
    pieces.push(bytes.subarray(at, (at += sizes[pieces.length % sizes.length] ?? Infinity)));
  return pieces;
}

/** Passes a provider's stream through the relay's assembly. `early` is what went out before any verdict. */
export async function replay(
  protocol: ProtocolName,
  pieces: Iterable<Buffer>,
  judge: Judge,
  request = {},
): Promise<{ judged: ToolCall[]; early: string; frames: string }> {
  let early = '';
  const reply = await readStream(pieces, PROTOCOLS[protocol].assemble(request), (frames) => (early += frames));
  return { judged: reply.calls, early, frames: early + reply.render(reply.calls.map(judge)) };
}
