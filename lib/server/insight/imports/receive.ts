import { hash } from 'node:crypto';
import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';
import type { Runtime } from '@/lib/server/decision/runtime';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { badLine } from './line-error';
import type { PastCall } from './parse-call';
import { type ImportRef, insertCalls } from './stored-calls';

const CALLS_AT_ONCE = 2000;
const PACE_EVERY = 200;

export interface Received {
  file: { digest: string; calls: number; first_at: number; last_at: number };
  keyNames: string[];
  callsWithoutKey: number;
}

/** These add up to the same for the same calls, in whatever order and form they were saved. */
function fingerprintOf({ at, tool_name, key_name, run_id, conversation_id, args_digest }: PastCall): bigint {
  const identity = [at, tool_name, key_name.toLowerCase(), run_id, conversation_id, args_digest].join('\0');
  return BigInt(`0x${hash('sha256', identity).slice(0, 16)}`);
}

/** Checks and stores every line. Nothing reads the stored calls until the import is accepted. */
export async function receiveCalls(
  runtime: Runtime,
  ref: ImportRef,
  calls: AsyncIterable<PastCall>,
): Promise<Received> {
  const pace = createPacer();
  const keyNames = new Set<string>();
  const file = { calls: 0, first_at: Infinity, last_at: 0 };
  let fingerprints = 0n;
  let callsWithoutKey = 0;
  let batch: PastCall[] = [];
  // One batch is stored while the next is parsed.
  let storing = Promise.resolve();
  try {
    for await (const call of calls) {
      if (keyNames.add(call.key_name).size > LIMITS.importKeyNames) {
        throw badLine(call.line, `key_name: a file may name at most ${LIMITS.importKeyNames} keys; check that column`);
      }
      if (++file.calls > LIMITS.importCalls) {
        throw new ApiError('payload_too_large', `body: has more than ${LIMITS.importCalls} calls; split the file.`);
      }
      file.first_at = Math.min(file.first_at, call.at);
      file.last_at = Math.max(file.last_at, call.at);
      fingerprints += fingerprintOf(call);
      callsWithoutKey += Number(call.key_name === '');
      if (file.calls % PACE_EVERY === 0) await pace();
      if (batch.push(call) < CALLS_AT_ONCE) continue;
      await storing;
      storing = insertCalls(runtime, ref, batch);
      storing.catch(() => undefined);
      batch = [];
    }
  } finally {
    await storing;
  }
  await insertCalls(runtime, ref, batch);
  const digest = runtime.keyring.digest('import', String(fingerprints));
  return { file: { ...file, digest }, keyNames: [...keyNames].filter(Boolean), callsWithoutKey };
}
