import { sortMessage } from '@/lib/engine/provenance';
import { validate } from '@/lib/contracts/validate';
import { isObject } from '@/lib/engine/values/json-path';
import { loggable } from '@/lib/server/decision/gateway/context';
import { type Feed, inPages } from '@/lib/server/decision/gateway/feeds';
import { INSERTED_TEXT } from '@/lib/server/decision/gateway/results';
import type { Work } from '@/lib/server/decision/work';
import { parseJson } from '@/lib/server/platform/http/read-json';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { LARGE, packIfLarge } from '@/lib/server/platform/threads/packed';
import { type Message, type Messages, type Scan, scanSchema } from './scan';

const MARK_LENGTH = 10;

/** `truncated` says that it has a document, which the model reads and provenance cannot. */
function contentOf({ content }: Message): { texts: string[]; truncated?: true } {
  if (!Array.isArray(content)) return { texts: typeof content === 'string' ? [content] : [] };
  const parts = content.filter(isObject);
  const hasDocument = parts.some(({ type }) => !/text|image|audio|video/.test(String(type)));
  const texts = parts.flatMap(({ text }) => (typeof text === 'string' ? text : []));
  return { texts, truncated: hasDocument || undefined };
}

function feedsOf(message: Message, mark: string, names: Map<string, string | null | undefined>): Feed[] {
  const { texts, truncated } = contentOf(message);
  if (!['system', 'developer', 'user'].includes(message.role)) {
    const call_id = message.tool_call_id ?? '';
    const tool_name = loggable(names.get(call_id) ?? message.name ?? 'unknown');
    return [{ role: 'result', tool_name, call_id, content: texts.join('\n'), truncated, mark }];
  }
  const role = message.role === 'user' ? 'user' : 'system';
  const { typed, inserted } =
    role === 'user' ? sortMessage(texts, { isCodingAgent: false }) : { typed: texts, inserted: [] };
  const [content, output] = [typed.join('\n'), inserted.join('\n')];
  const feeds: Feed[] = content ? [{ role, content, mark }] : [];
  if (output || truncated) feeds.push({ role: 'result', tool_name: INSERTED_TEXT, content: output, truncated, mark });
  return feeds;
}

function readMessages(keyring: Keyring, messages: Message[]): Messages {
  const markOf = (message: Message | undefined): string =>
    keyring.digest('turn', JSON.stringify(message ?? null)).slice(0, MARK_LENGTH);
  const names = new Map(
    messages.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => [call.id ?? '', call.function?.name]),
  );
  const inputs = new Map(
    messages.filter(({ role }) => role !== 'assistant').map((message) => [markOf(message), message]),
  );
  const last = messages.at(-1);
  return {
    opening: markOf(messages.find(({ role }) => role === 'user')),
    prompt: last?.role === 'user' ? contentOf(last).texts.join('\n').trimStart().slice(0, LARGE) : undefined,
    callIds: [...names.keys()],
    marks: [...inputs.keys()],
    feeds: inPages([...inputs].flatMap(([mark, message]) => feedsOf(message, mark, names))),
  };
}

export const readScan: Work<{ bytes: Uint8Array }, Scan> = {
  name: "read LiteLLM's scan",
  run({ bytes }, { runtime }) {
    const { structured_messages, tool_calls, ...scan } = validate(scanSchema, parseJson(bytes));
    if (scan.input_type === 'request')
      return { ...scan, messages: readMessages(runtime.keyring, structured_messages ?? []), calls: [] };
    const calls = (tool_calls ?? []).map((call) => ({
      tool_name: loggable(call.function?.name ?? ''),
      call_id: loggable(call.id ?? ''),
      arguments: packIfLarge(call.function?.arguments ?? undefined),
    }));
    return { ...scan, calls };
  },
};

export const litellmWorks = [readScan];
