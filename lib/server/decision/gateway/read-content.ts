// Turns what a run has read into all that the log keeps of it. The content itself is kept only if the workspace opted in.
import type { MessageRequest } from '@/lib/contracts/decisions';
import type { Tool } from '@/lib/engine/model/config-types';
import { type MemoryUpdate, readMessage, readResult } from '@/lib/engine/provenance';
import { redactAndCut, redactJson } from '@/lib/engine/redaction/redact';
import { keepMessage, keepResult } from '@/lib/server/decision/context/keep';
import { FINGERPRINTS_KEPT_MS, makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Reader, Work } from '@/lib/server/decision/work';
import { type MaybePacked, unpack } from '@/lib/server/platform/threads/packed';
import { hashOutput } from './hash-json';

const LOGGED_ERROR_LENGTH = 200;

export interface When {
  now: number;
  keepsContext: boolean;
}

export interface Content {
  remembered?: MemoryUpdate;
  payloads: Payload[];
  /** Written only if the workspace still keeps context when the entry is. */
  context: Payload[];
}

function remembering({ runtime, workspaceId }: Reader, now: number, remembered: MemoryUpdate | undefined): Content {
  const expiry = now + FINGERPRINTS_KEPT_MS;
  const payloads = remembered ? [makePayload(runtime.keyring, workspaceId, 'fingerprints', remembered, expiry)] : [];
  return { remembered, payloads, context: [] };
}

export const isError = (error: unknown): boolean =>
  error !== undefined && error !== null && error !== false && error !== '';

function errorText(error: unknown): string | undefined {
  if (!isError(error)) return undefined;
  return typeof error === 'string' ? error : JSON.stringify(error);
}

/** An object is masked before it becomes text, while its fields' names still say what they hold. */
function loggedError(error: unknown): string {
  const masked = redactJson({ error }, { limits: { text: 1000, total: 2000 } }).error;
  return redactAndCut(errorText(masked) ?? '', LOGGED_ERROR_LENGTH)
    .replaceAll('\0', '')
    .toWellFormed();
}

interface Result {
  output: unknown;
  error?: unknown;
  /** Absent if there is no run to remember it. */
  source?: Omit<Parameters<typeof readResult>[1], 'error'>;
  /** Present if it answers a decision of ours. */
  decided?: { tool: Tool | undefined; isModel: boolean; errorExpiry: number | undefined };
}

export const resultContent: Work<Result & When, Content & { digest?: string }> = {
  name: 'read a result',
  run({ source, decided, now, keepsContext, ...sent }, reader) {
    const { runtime, workspaceId, hashing } = reader;
    const [output, failure] = [unpack(sent.output), unpack(sent.error)];
    const error = errorText(failure);
    const content = remembering(reader, now, source && readResult(output, { error, ...source }, hashing.keyed));
    if (!decided) return content;
    const { tool, isModel, errorExpiry } = decided;
    if (error !== undefined && tool?.logging_mode !== 'none' && tool?.logging_mode !== 'hashed')
      content.payloads.push(makePayload(runtime.keyring, workspaceId, 'error', loggedError(failure), errorExpiry));
    if (content.remembered && keepsContext) content.context = keepResult(reader, now, tool, output ?? error ?? '');
    const hasOutput = output !== undefined && error === undefined && !isModel;
    return Object.assign(content, { digest: hasOutput ? hashing.keyed(hashOutput(output)) : undefined });
  },
};

export type Message = Omit<MessageRequest, 'content'> & { content: MaybePacked<string> };

export const messageContent: Work<Message & When, Content & { length: number }> = {
  name: 'read a message',
  run({ role, content, now, keepsContext }, reader) {
    const text = unpack(content);
    const context = keepsContext && role === 'user' ? keepMessage(reader, now, text) : [];
    return Object.assign(remembering(reader, now, readMessage(text, reader.hashing.keyed)), {
      context,
      length: text.length,
    });
  },
};
