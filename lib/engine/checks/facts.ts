import type { CompiledKey } from '../config/config';
import type { KeyPlan, Plan } from '../config/plan';
import type { Claims } from '../model/caller';
import type { Effect, Outline, WrittenScript } from '../model/effect';
import type { Caller } from '../model/entries';
import { type Finding, shadowed } from '../model/finding';
import type { Surface } from '../model/rule-types';
import type { Fingerprint, MemoryUpdate, Planted } from '../provenance';
import type { JsonObject } from '../values/json-path';
import type { Observation } from './observe';
import type { Situation } from './policy-findings';

/** The engine does no cryptography of its own. */
export interface Hashing {
  /** `sha256:` and the hex digest of the RFC 8785 form. */
  json(value: unknown): string;
  /** Keyed, so that a stored digest cannot be tested against a guess. */
  keyed: Fingerprint;
}

export interface Call extends Claims {
  tool_name: string;
  arguments?: unknown;
  call_id?: string;
  parent_call_id?: string;
  destination?: string;
  /** The folder that it runs in. */
  cwd?: string;
  cost_usd?: number;
  approval_id?: string;
}

export interface Inspection {
  key: CompiledKey;
  surface: Surface;
  hashing: Hashing;
  now: number;
  /** A model call: `tool_name` is `model:<name>`. */
  model?: { scope: string; turn: boolean };
  /** `provider` offers a tool that the model's provider runs, which is never seen again. */
  offeredBy?: 'client' | 'provider';
  /** The caller has a permission prompt, at which it asks its user about a hold. */
  prompts?: true;
  /** The caller hears how an approval ended only by sending its call again. */
  cannotPoll?: true;
  /** The call is reported after it has run, so it can be recorded but not stopped. */
  hasRun?: true;
  /** The caller's own copy of an MCP server defines the tool in a way that nobody has approved. */
  unreviewed?: boolean;
  /** Why the call could not be read, as `invalid_arguments` or `invalid_call`. */
  flaw?: Finding;
  /** An approver's arguments, to be judged in place of those sent. */
  edit?: { seq: number; arguments: JsonObject };
  /** The effects of scripts that the run wrote and that this call starts. */
  scripted?: Effect[];
}

/** Arguments with their hashes. */
export interface Hashed {
  arguments: JsonObject;
  hash: string;
  digest: string;
}

/** What was read off a call, before any policy has its say. A backtest takes it from the log. */
export interface Reading {
  plan: Plan;
  caller: Caller;
  observation: Observation;
  sent: Hashed;
  /** As sent or as edited. */
  judged: Hashed;
  /** What no policy decides, and what binds a key in observe mode too. */
  overriding: Finding[];
  exceedsRowCap: boolean;
}

/** All that can be known of a call without the state. */
export interface Facts extends Situation, Pick<Reading, 'plan' | 'sent' | 'judged'> {
  call: Call;
  how: Inspection;
  keyPlan: KeyPlan;
  /** After the rewrites in `findings`. */
  rewritten: Hashed;
  findings: Finding[];
  /** The files that it writes. */
  scripts?: WrittenScript[];
  price_micros: number;
  cost_micros: number;
  /** Stands for the observation's arguments and effects, in facts that were condensed. */
  traced?: Traced;
}

/** What a call's arguments and effects come to, in the light of its run. */
export interface Traced {
  planted?: Planted[];
  remembered?: MemoryUpdate;
  outlines?: Outline[];
}

export function hashArguments(hashing: Hashing, toolName: string, args: JsonObject): Hashed {
  const hash = hashing.json(args);
  return { arguments: args, hash, digest: hashing.keyed(hash + toolName) };
}

export function rewrite(hashing: Hashing, toolName: string, from: Hashed, findings: Finding[]): Hashed {
  if (!findings.some((finding) => finding.rewrite)) return from;
  let args = from.arguments;
  for (const finding of findings) if (finding.rewrite) args = finding.rewrite(args);
  return args === from.arguments ? from : hashArguments(hashing, toolName, args);
}

export function inObserveMode({ key }: Inspection, findings: Finding[]): Finding[] {
  return key.key.mode === 'observe' ? findings.map(shadowed) : findings;
}
