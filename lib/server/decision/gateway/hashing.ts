import { hash, randomUUID } from 'node:crypto';
import type { Hashing } from '@/lib/engine/checks/facts';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { hashJson } from './hash-json';

const hashings = new WeakMap<Keyring, Map<string, Hashing>>();

/** The same arguments have unrelated digests in two workspaces. Each is kept, since provenance derives a key from it. */
export function hashingFor(keyring: Keyring, workspaceId: string): Hashing {
  let byWorkspace = hashings.get(keyring);
  if (!byWorkspace) hashings.set(keyring, (byWorkspace = new Map()));
  let hashing = byWorkspace.get(workspaceId);
  if (!hashing) {
    hashing = { json: hashJson, keyed: (text) => keyring.digest('calls', workspaceId + text) };
    byWorkspace.set(workspaceId, hashing);
  }
  return hashing;
}

const THROWAWAY_KEY = randomUUID();

/** For a simulation, which stores nothing. With no key at all, words could be chosen to crowd a table of prints. */
export const throwawayHashing: Hashing = {
  json: hashJson,
  keyed: (text) => hash('sha256', THROWAWAY_KEY + text, 'base64url').slice(0, 22),
};
