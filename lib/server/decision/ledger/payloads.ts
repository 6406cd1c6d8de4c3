import type { PayloadKind } from '@/lib/engine/model/entries';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { type MemoryUpdate, storeUpdate } from '@/lib/engine/provenance';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';

/** The deletable part of an entry. The chain covers its digest. */
export interface Payload {
  kind: PayloadKind;
  /** JSON, or its ciphertext. */
  data: string;
  digest: string;
  /** Absent follows the workspace's retention. */
  expires_at?: number;
}

/** They are read again only by a replay from the last checkpoint, which a server that was down may make late. */
export const FINGERPRINTS_KEPT_MS = 7 * DAY_MS;
/** Held arguments outlive their approval by this much, which covers the minutes that approving may add. */
export const HELD_GRACE_MS = HOUR_MS / 4;

const ENCRYPTED: readonly PayloadKind[] = ['full', 'held', 'answer', 'context'];

export function payloadDigest(keyring: Keyring, data: string): string {
  return keyring.digest('payload', data);
}

export function makePayload(
  keyring: Keyring,
  workspaceId: string,
  kind: PayloadKind,
  value: unknown,
  expires_at?: number,
): Payload {
  const json = JSON.stringify(kind === 'fingerprints' ? storeUpdate(value as MemoryUpdate) : value);
  const data = ENCRYPTED.includes(kind) ? keyring.encrypt(json, `${kind}:${workspaceId}`) : json;
  return { kind, data, digest: payloadDigest(keyring, data), expires_at };
}

export function openPayload<Value>(keyring: Keyring, workspaceId: string, kind: PayloadKind, data: string): Value {
  return JSON.parse(ENCRYPTED.includes(kind) ? keyring.decrypt(data, `${kind}:${workspaceId}`) : data) as Value;
}
