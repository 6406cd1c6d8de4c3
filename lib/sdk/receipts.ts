import canonicalize from 'canonicalize';
import {
  createLocalJWKSet,
  createRemoteJWKSet,
  customFetch,
  type JSONWebKeySet,
  jwtVerify,
  type JWTVerifyGetKey,
} from 'jose';
import { SluiceError } from './errors.js';
import type { Arguments } from './types.js';

export interface ReceiptClaims {
  decision_id: string;
  verdict: string;
  allowed: boolean;
  tool_name: string;
  args_hash: string;
  run_id?: string;
}

export type ReceiptKeys = JWTVerifyGetKey;

/** Sluice's public keys: fetched from its address and cached, or pinned. */
export function receiptKeys(source: string | JSONWebKeySet, fetcher: typeof fetch = fetch): ReceiptKeys {
  if (typeof source !== 'string') return createLocalJWKSet(source);
  // With no cool-down, a receipt signed just after a rotation finds its key.
  return createRemoteJWKSet(new URL(`${source}/.well-known/jwks.json`), {
    [customFetch]: fetcher,
    cooldownDuration: 0,
  });
}

async function hashOf(args: Arguments): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(canonicalize(args)));
  return `sha256:${Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** Gives the claims of a receipt that lets exactly these arguments run, and throws for any other. */
export async function verifyReceipt(receipt: string, args: Arguments, keys: ReceiptKeys): Promise<ReceiptClaims> {
  const { payload } = await jwtVerify(receipt, keys, { algorithms: ['EdDSA'] }).catch((cause: Error) => {
    throw new SluiceError('invalid_receipt', `The decision's receipt could not be verified: ${cause.message}`, {
      cause,
    });
  });
  const claims = payload as unknown as ReceiptClaims;
  if (claims.allowed !== true) throw new SluiceError('invalid_receipt', 'The receipt does not allow the call.');
  if (claims.args_hash !== (await hashOf(args)))
    throw new SluiceError('invalid_receipt', 'The receipt is for other arguments.');
  return claims;
}
