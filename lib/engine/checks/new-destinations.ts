import { listed } from '../describe/words';
import { isNamedHost, newDestinations } from '../egress/known-hosts';
import { type Finding, withDetail } from '../model/finding';
import type { State } from '../model/state';
import type { CompiledRule } from '../rules/compile-rule';
import { loggedDestinations, type Observation } from './observe';

/** An approval waives the hosts that the approver saw, so one that covers further calls lets no other host through. */
export function newDestinationFinding(
  { rule, finding, hostLists }: CompiledRule,
  state: State,
  observation: Observation,
): Finding | undefined {
  if (!hostLists || !observation.egress) return undefined;
  const destinations = loggedDestinations(observation);
  const denied = destinations.filter(hostLists.denies);
  const fresh = newDestinations(state, destinations).filter((host) => !isNamedHost(host) || !hostLists.allows(host));
  if (denied.length + fresh.length === 0) return undefined;
  const hosts = fresh.filter(isNamedHost);
  const detail =
    denied.length > 0
      ? `It goes to ${listed(denied, 'and')}.`
      : hosts.length > 0
        ? `It goes to ${listed(hosts, 'and')}, which this workspace has never reached.`
        : 'Its destination is unknown.';
  const waivers = [...new Set([...denied, ...fresh])].map((host) => `${rule.id}:${host}`);
  return { ...withDetail(finding, detail), waivers };
}
