import type { DecisionEntry } from '../model/entries';
import { type Surface, SURFACES } from '../model/rule-types';

/** A call that was let through, kept in case another surface sees it too. */
export interface RecentCall {
  identity: string;
  seq: number;
  at: number;
  surfaces: Surface[];
  egress: boolean;
  call_number: number;
  cost_micros: number;
  /** What its approval waived. */
  waivers?: string[];
}

/** The form that is saved, a third of the size. Only `pack` and `unpack` know its order. */
export type StoredCall = [string, number, number, number, number, number, string[]?];

/** A model's reply may hold many calls before any runs; elsewhere the next surface follows at once. */
const KEPT_FROM_REPLIES = 128;
const KEPT_OTHERWISE = 16;
const SAME_CALL_WINDOW_MS = 15 * 60_000;
const EGRESS_BIT = 1 << SURFACES.length;

function pack({ identity, seq, at, surfaces, egress, call_number, cost_micros, waivers }: RecentCall): StoredCall {
  const bits = surfaces.reduce((all, surface) => all | (1 << SURFACES.indexOf(surface)), egress ? EGRESS_BIT : 0);
  return waivers
    ? [identity, seq, at, bits, call_number, cost_micros, waivers]
    : [identity, seq, at, bits, call_number, cost_micros];
}

function unpack([identity, seq, at, bits, call_number, cost_micros, waivers]: StoredCall): RecentCall {
  const surfaces = SURFACES.filter((_, place) => bits & (1 << place));
  return { identity, seq, at, surfaces, egress: (bits & EGRESS_BIT) !== 0, call_number, cost_micros, waivers };
}

function identityOf(keyId: string, argsDigest: string): string {
  return argsDigest.slice(0, 16) + keyId.slice(-6);
}

/** The oldest record of the same call that this surface has not yet claimed. */
export function findSameCall(
  recent: readonly StoredCall[] = [],
  { key_id, args_digest, surface, at }: Pick<DecisionEntry, 'key_id' | 'args_digest' | 'surface' | 'at'>,
): RecentCall | undefined {
  const wanted = identityOf(key_id, args_digest);
  for (const stored of recent) {
    const call = stored[0] === wanted ? unpack(stored) : undefined;
    if (call && !call.surfaces.includes(surface) && at - call.at < SAME_CALL_WINDOW_MS) return call;
  }
  return undefined;
}

function awaitsItsRun({ surfaces, at }: RecentCall, now: number): boolean {
  return surfaces.length === 1 && surfaces[0] === 'response' && now - at < SAME_CALL_WINDOW_MS;
}

export function remember(recent: StoredCall[], entry: DecisionEntry): void {
  const { key_id, args_digest, seq, at, surface, egress = false, call_number = 0, cost_micros = 0, approved } = entry;
  const identity = identityOf(key_id, args_digest);
  recent.push(
    pack({ identity, seq, at, surfaces: [surface], egress, call_number, cost_micros, waivers: approved?.waivers }),
  );
  for (let oldest = recent[0]; oldest && recent.length > KEPT_OTHERWISE; oldest = recent[0]) {
    if (recent.length <= KEPT_FROM_REPLIES && awaitsItsRun(unpack(oldest), at)) break;
    recent.shift();
  }
}

/** Notes that another surface saw a recent call. False if that call is forgotten by now. */
export function addSurface(recent: StoredCall[], entry: DecisionEntry): boolean {
  const place = recent.findIndex(([, seq]) => seq === entry.twin_of);
  const stored = recent[place];
  if (!stored) return false;
  const call = unpack(stored);
  recent[place] = pack({
    ...call,
    surfaces: [...call.surfaces, entry.surface],
    egress: call.egress || entry.egress === true,
    cost_micros: call.cost_micros + (entry.cost_micros ?? 0),
  });
  return true;
}
