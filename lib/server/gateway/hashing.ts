import { hash } from 'node:crypto';
import type { Hashing } from '@/lib/engine/inspect';
import type { Keyring } from '../secrets/keyring';
import { hashJson } from './hash-json';

/** The same arguments have unrelated digests in two workspaces. */
export function hashingFor(keyring: Keyring, workspaceId: string): Hashing {
  return { json: hashJson, keyed: (text) => keyring.digest('calls', workspaceId + text) };
}

/** For a simulation, which stores nothing. */
export const unkeyedHashing: Hashing = {
  json: hashJson,
  keyed: (text) => hash('sha256', text, 'base64url').slice(0, 22),
};
