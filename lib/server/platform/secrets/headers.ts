import { invalidField } from '@/lib/contracts/errors';
import { KEPT_VALUE } from '@/lib/contracts/secret-headers';
import type { Keyring } from './keyring';

export type HeaderValues = Record<string, string>;

export interface SealedHeaders {
  sealed_headers: string | null;
  header_names: string[];
}

/** `stored` are the values that may be kept. */
export function encryptHeaders(
  keyring: Keyring,
  context: string,
  sent: HeaderValues,
  stored: HeaderValues = {},
): SealedHeaders {
  const kept = new Map(Object.entries(stored));
  const entries = Object.entries(sent).map(([name, value]) => {
    const whole = value === KEPT_VALUE ? kept.get(name.toLowerCase()) : value;
    if (!whole) throw invalidField(`headers.${name}`, 'is not stored for this host; enter it again');
    return [name.toLowerCase(), whole];
  });
  const text = JSON.stringify(Object.fromEntries(entries));
  return {
    sealed_headers: entries.length > 0 ? keyring.encrypt(text, context) : null,
    header_names: Object.keys(sent),
  };
}

/** Their names are in lower case. */
export const decryptHeaders = (keyring: Keyring, context: string, { sealed_headers }: SealedHeaders): HeaderValues =>
  sealed_headers ? (JSON.parse(keyring.decrypt(sealed_headers, context)) as HeaderValues) : {};

export const maskHeaders = (names: string[]): HeaderValues =>
  Object.fromEntries(names.map((name) => [name, KEPT_VALUE]));
