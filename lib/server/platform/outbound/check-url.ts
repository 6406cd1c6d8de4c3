import { ApiError } from '@/lib/contracts/errors';
import {
  type AddressPolicy,
  BlockedAddressError,
  canonicalHost,
  createAddressPolicy,
  isKnownToBeBlocked,
} from './address-policy';
import type { OutboundSettings } from './dispatcher';

function problemWith(text: string, policy: AddressPolicy): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return 'use a full http:// or https:// URL.';
  if (url.username || url.password) return 'take the user name and password out of the URL.';
  const host = canonicalHost(url.hostname);
  return isKnownToBeBlocked(policy, host) ? new BlockedAddressError(host).message : undefined;
}

/**
 * Refuses, when it is saved, a URL that could never be reached. Names are not resolved here: their answer can change,
 * so the dispatcher checks them each time it dials.
 */
export function checkOutboundUrl({ env }: OutboundSettings, url: string, field: string): void {
  const problem = problemWith(url, createAddressPolicy(env.allowHosts));
  if (problem) throw new ApiError('invalid_request', `${field}: ${problem}`);
}
