import type { Tool } from '@/lib/engine/model/config-types';
import { DAY_MS } from '@/lib/engine/model/units';
import { maskForApprover } from '@/lib/engine/redaction/for-approver';
import { maskProse } from '@/lib/engine/redaction/prose';
import { CUT, redactJson } from '@/lib/engine/redaction/redact';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Reader } from '@/lib/server/decision/work';

export const CONTEXT_KEPT_MS = DAY_MS;

const MESSAGE_LENGTH = 8000;
const CALL_LENGTH = { text: 2000, total: 16_000 };
const RESULT_LENGTH = 200_000;

/** What a `context` payload holds, which its entry's type tells. */
export interface Kept {
  message: string;
  decision: JsonObject;
  result: unknown;
}

type Keeper = Pick<Reader, 'runtime' | 'workspaceId'>;

function keep({ runtime, workspaceId }: Keeper, now: number, content: unknown): Payload[] {
  return [makePayload(runtime.keyring, workspaceId, 'context', content, now + CONTEXT_KEPT_MS)];
}

/** A tool whose arguments are kept out of the log keeps no context either. */
const isUnlogged = (tool: Tool | undefined): boolean =>
  tool?.logging_mode === 'none' || tool?.logging_mode === 'hashed';

/** A request tends to stand before or after what was pasted into it, so a long message loses its middle. */
export function keepMessage(keeper: Keeper, now: number, text: string): Payload[] {
  // Masking reads past the cuts, so that it knows a secret that straddles one.
  const masked = maskProse(shortenMiddle(text, 4 * MESSAGE_LENGTH));
  return keep(keeper, now, shortenMiddle(masked, MESSAGE_LENGTH));
}

function shortenMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length / 2)} ${CUT} ${text.slice(-length / 2)}`.toWellFormed();
}

/** For a call whose logged arguments hide its recipients and accounts. */
export function keepCall(keeper: Keeper, now: number, tool: Tool | undefined, args: JsonObject): Payload[] {
  if (isUnlogged(tool)) return [];
  return keep(keeper, now, redactJson(maskForApprover(args), { detectors: [], limits: CALL_LENGTH }));
}

export function keepResult(keeper: Keeper, now: number, tool: Tool | undefined, output: unknown): Payload[] {
  if (isUnlogged(tool) || tool?.trusted_output) return [];
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  return keep(keeper, now, text.length > RESULT_LENGTH ? text.slice(0, RESULT_LENGTH) : output);
}
