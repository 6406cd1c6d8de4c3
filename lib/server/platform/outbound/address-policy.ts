import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
// Azure's host agent answers on an address that is otherwise public.
const AZURE_HOST_AGENT = '168.63.129.16';

export interface AddressPolicy {
  /** Whether the operator listed this name or address in SLUICE_ALLOW_HOSTS. */
  lists(host: string): boolean;
  permits(address: string): boolean;
}

export class BlockedAddressError extends Error {
  constructor(host: string) {
    super(`${host} is a private, loopback or metadata address. To let Sluice reach it, add it to SLUICE_ALLOW_HOSTS.`);
    this.name = 'BlockedAddressError';
  }
}

/** One spelling per host: lower case, no brackets or final dot, and IPv4 for an IPv4-mapped address. */
export function canonicalHost(host: string): string {
  const bare = host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  return ipaddr.isValid(bare) ? ipaddr.process(bare).toString() : bare;
}

function isPublic(address: Address): boolean {
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast' && address.toString() !== AZURE_HOST_AGENT;
  // A NAT64 gateway forwards to the IPv4 address in the last four bytes.
  if (address.range() === 'rfc6052') return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  return address.range() === 'unicast' && address.match(GLOBAL_IPV6);
}

export function createAddressPolicy(allowHosts: readonly string[]): AddressPolicy {
  const listed = new Set(allowHosts.map(canonicalHost));
  const lists = (host: string): boolean => listed.has(canonicalHost(host));
  return { lists, permits: (address) => lists(address) || isPublic(ipaddr.process(address)) };
}

/** Without resolving it. */
export function isKnownToBeBlocked(policy: AddressPolicy, host: string): boolean {
  if (policy.lists(host)) return false;
  if (isIP(host)) return !policy.permits(host);
  if (/(^|\.)localhost$/.test(host)) return !policy.permits('127.0.0.1') && !policy.permits('::1');
  return host.endsWith('.internal');
}
