import { DAY_MS } from '@/lib/engine/model/units';
import { type Carryover, keyInRun, readCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { OpenTurn } from './open-turn';
import type { Detour } from './restore';
import { sealed, unsealed } from './thread';

/** They hold a model's words, so they lapse sooner than their thread. */
const DETOUR_LIFE_MS = DAY_MS;
/** The newest of a conversation's that are kept. */
export const MOST_DETOURS = 50;

export interface StoredDetour extends Detour {
  key: string;
  /** Another model would refuse its thinking. */
  model: string;
}

export function detourCarryover({ agent, thread, route: { model } }: OpenTurn, detour: Detour): Carryover {
  const key = keyInRun(agent, thread.run_id);
  return sealed(agent, key, { ...detour, key, model } satisfies StoredDetour, Date.now() + DETOUR_LIFE_MS);
}

/** Those of the conversation so far. A provider that keeps the conversation has them already. */
export async function readDetours({ agent, thread, outline, route }: OpenTurn): Promise<StoredDetour[]> {
  const { detours: keys = [] } = thread;
  if (keys.length === 0 || outline.chain) return [];
  const values = await readCarryovers(agent, keys);
  return keys
    .flatMap((key, at) => unsealed<StoredDetour>(agent, key, values[at]) ?? [])
    .filter(({ model }) => model === route.model);
}
