// The costly half of judging a call, which comes before its place in the log.
import type { Call, Facts, Hashed, Inspection } from '@/lib/engine/checks/facts';
import { condense, type Condensed, restore } from '@/lib/engine/condense';
import type { Config } from '@/lib/engine/config/config';
import { inspect, withScripts } from '@/lib/engine/inspect';
import { keepsContext } from '@/lib/engine/model/config-types';
import { holds } from '@/lib/engine/model/finding';
import type { State } from '@/lib/engine/model/state';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { keepCall } from '@/lib/server/decision/context/keep';
import { makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Reader, Work } from '@/lib/server/decision/work';
import { pack, type Packed, unpack } from '@/lib/server/platform/threads/packed';
import { activeKey } from './agent';
import { showCall, type Shown } from './answer';
import { logArguments, type LoggedArguments } from './logged-arguments';

export type Manner = Pick<
  Inspection,
  'surface' | 'model' | 'flaw' | 'edit' | 'prompts' | 'cannotPoll' | 'hasRun' | 'unreviewed'
>;

/** The `held` payload: what an approver sees and what an edit replaces. */
export interface HeldCall {
  arguments: JsonObject;
  destination?: string;
  cost_usd?: number;
}

/** What else the log or the answer may need of a large call, made while its arguments are at hand. */
interface Ready {
  fingerprints?: Payload;
  context?: Payload[];
  hold?: { shown: Shown; held: Payload };
}

export interface Prepared {
  config: Config;
  facts: Facts;
  logged: LoggedArguments;
  ready?: Ready;
}

export interface Preparation {
  call: Call;
  manner: Manner;
  keyId: string;
  now: number;
}

function inspection({ config, hashing }: Reader, { manner, keyId, now }: Preparation): Inspection {
  const { surface, model, flaw, edit, prompts, cannotPoll, hasRun, unreviewed } = manner;
  const key = activeKey(config, keyId, now);
  return { key, surface, hashing, now, model, flaw, edit, prompts, cannotPoll, hasRun, unreviewed };
}

function factsOf(reader: Reader, preparation: Preparation): Facts {
  const { call } = preparation;
  const args = unpack(call.arguments);
  const unpacked = args === call.arguments ? call : { ...call, arguments: args };
  return inspect(reader.config, unpacked, inspection(reader, preparation));
}

export function prepare(reader: Reader, preparation: Preparation): Prepared {
  const facts = factsOf(reader, preparation);
  return { config: reader.config, facts, logged: logArguments(reader, reader.config, facts, facts.rewritten) };
}

export function heldPayload({ runtime, workspaceId }: Reader, { destination, cost_usd }: Call, toRun: Hashed): Payload {
  const held: HeldCall = { arguments: toRun.arguments, destination, cost_usd };
  return makePayload(runtime.keyring, workspaceId, 'held', held);
}

type Versions = 'sent' | 'judged' | 'rewritten';
type PackedHashed = Omit<Hashed, 'arguments'> & { packed: Packed<JsonObject> };

/** The engine tells by identity whether arguments were changed, so equal versions stay one object. */
function mapVersions<From, To>(versions: Record<Versions, From>, convert: (from: From) => To): Record<Versions, To> {
  const sent = convert(versions.sent);
  const judged = versions.judged === versions.sent ? sent : convert(versions.judged);
  return { sent, judged, rewritten: versions.rewritten === versions.judged ? judged : convert(versions.rewritten) };
}

export interface PreparedAside {
  facts: Omit<Condensed, Versions> & Record<Versions, PackedHashed>;
  logged: LoggedArguments;
  ready: Ready;
}

export const prepareLargeCall: Work<Preparation & { cells: Map<string, unknown>; isHeld: boolean }, PreparedAside> = {
  name: 'prepare a call',
  run(input, reader) {
    const { config, runtime, workspaceId } = reader;
    const state: State = { get: <Value>(key: string) => input.cells.get(key) as Value | undefined };
    const facts = withScripts(config, state, factsOf(reader, input));
    const { rewritten, caller, plan } = facts;
    const condensed = condense(config, state, facts);
    const { planted, remembered, outlines } = condensed.traced ?? {};
    const ready: Ready = {};
    if (remembered) ready.fingerprints = makePayload(runtime.keyring, workspaceId, 'fingerprints', remembered);
    if (caller.run_id !== undefined && keepsContext(config.source.settings))
      ready.context = keepCall(reader, input.now, plan.tool, rewritten.arguments);
    if (input.isHeld || planted || facts.findings.some(holds))
      ready.hold = {
        shown: showCall(facts, rewritten.arguments, outlines),
        held: heldPayload(reader, input.call, rewritten),
      };
    const versions = mapVersions(facts, ({ arguments: args, ...hashes }) => ({ ...hashes, packed: pack(args) }));
    return { facts: { ...condensed, ...versions }, logged: logArguments(reader, config, facts, rewritten), ready };
  },
};

/** Few verdicts need the arguments again, so they are unpacked on first use. */
function unpackedLazily({ hash, digest, packed }: PackedHashed): Hashed {
  let args: JsonObject | undefined;
  return {
    hash,
    digest,
    get arguments() {
      return (args ??= unpack(packed));
    },
  };
}

export function takePrepared(
  reader: Reader,
  preparation: Preparation,
  { facts, logged, ready }: PreparedAside,
): Prepared {
  const { config } = reader;
  const condensed = { ...facts, ...mapVersions(facts, unpackedLazily) };
  return {
    config,
    facts: restore(config, preparation.call, inspection(reader, preparation), condensed),
    logged,
    ready,
  };
}
