import type { Facts, Hashed, Hashing } from '@/lib/engine/checks/facts';
import type { Config } from '@/lib/engine/config/config';
import type { LoggingMode, Tool } from '@/lib/engine/model/config-types';
import type { Match } from '@/lib/engine/model/entries';
import { DAY_MS, retentionDays } from '@/lib/engine/model/units';
import { redactJson, redactText } from '@/lib/engine/redaction/redact';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Reader } from '@/lib/server/decision/work';

export interface LoggedArguments {
  payloads: Payload[];
  /** The `arguments` payload is exactly what was judged. */
  isWhole: boolean;
}

const LOGGED_LENGTH = { text: 4096, total: 32_768 };
const MAX_HASHED_FIELDS = 100;
const SAMPLE_ONE_IN = 10;

function hashFields(hashing: Hashing, args: JsonObject): JsonObject {
  const fields = Object.entries(args).slice(0, MAX_HASHED_FIELDS);
  return Object.fromEntries(
    fields.map(([name, value]) => [
      redactText(name.slice(0, 100).toWellFormed()),
      `hash:${hashing.keyed(hashing.json(value))}`,
    ]),
  );
}

function isEmpty(args: JsonObject): boolean {
  for (const _ in args) return false;
  return true;
}

/** Undefined leaves it to the workspace's retention. */
export function payloadExpiry(tool: Tool | undefined, now: number): number | undefined {
  const days = retentionDays(tool?.retention_policy);
  return days && now + days * DAY_MS;
}

/** A match that only records has rewritten nothing, yet its rule still says what is private. */
function concealed(config: Config, args: JsonObject, matches: readonly Match[]): JsonObject {
  return matches.reduce((result, { rule_id, shadow_verdict }) => {
    const conceal = shadow_verdict && config.rules.find(({ rule }) => rule.id === rule_id)?.conceal;
    return conceal ? conceal(result) : result;
  }, args);
}

/** What the log keeps of the arguments, by the tool's logging mode. What a rule sanitizes is never kept. */
export function logArguments(
  { runtime, workspaceId, hashing }: Omit<Reader, 'config'>,
  config: Config,
  { plan, judged, how, findings }: Facts,
  of: Hashed,
  matches: readonly Match[] = findings.map(({ match }) => match),
): LoggedArguments {
  const mode: LoggingMode = plan.tool?.logging_mode ?? 'redacted';
  if (isEmpty(of.arguments)) return { payloads: [], isWhole: true };
  if (mode === 'none') return { payloads: [], isWhole: false };
  const expiry = payloadExpiry(plan.tool, how.now);
  const args = concealed(config, of.arguments, matches);
  const logged = mode === 'hashed' ? hashFields(hashing, args) : redactJson(args, { limits: LOGGED_LENGTH });
  const payloads = [makePayload(runtime.keyring, workspaceId, 'arguments', logged, expiry)];
  if (mode === 'full') payloads.push(makePayload(runtime.keyring, workspaceId, 'full', args, expiry));
  return { payloads, isWhole: logged === judged.arguments };
}

/** Sampling thins out only the calls that nothing matched. */
export function isSampledOut({ plan }: Facts, matched: boolean): boolean {
  return plan.tool?.logging_mode === 'sampled' && !matched && Math.random() * SAMPLE_ONE_IN >= 1;
}
