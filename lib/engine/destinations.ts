import type { ToolSpec } from './config-types';
import { authorityOf, hostOf, UNKNOWN_HOST, UNREADABLE_HOST } from './hosts';
import type { JsonObject } from './json-path';

export interface Egress {
  egress: boolean;
  /** Empty when nothing says where it goes. */
  destinations: string[];
}

type Sender = Pick<ToolSpec, 'egress' | 'local_only' | 'risk_tier'>;

const NO_EGRESS: Egress = { egress: false, destinations: [] };

/** URL parsers skip leading control characters, and tabs and line breaks anywhere. */
// eslint-disable-next-line no-control-regex
const URL_START = /^[\s\x00-\x1f]*(h[\t\n\r]*t[\t\n\r]*t[\t\n\r]*p[\t\n\r]*(?:s[\t\n\r]*)?:)/i;

/** What a field's name suggests. The weak ones are as often part of the payload. */
const ROLES = Object.entries({
  recipient: /^(?:to|cc|bcc|recipients?|participants?|attendees?)(?:[_-]?(?:address(?:es)?|e?mails?|list))?$/i,
  weakRecipient: /recipient|participant|attendee|^e?mails?(?:$|[_-]?address)|^address$/i,
  host: /(?:^|[_-])(?:url|uri|host|hostname)s?$/i,
  weakHost: /(?:^|[_-])(?:domain|endpoint)s?$/i,
});
const LONGEST_ROLE_NAME = 64;

export function leavesByItself(tool: Sender | undefined): boolean {
  return tool?.egress === true || tool?.risk_tier === 'external_communication';
}

function visitScalars(value: unknown, visit: (text: string) => void, enter?: (name: string) => typeof visit): void {
  if (typeof value === 'string') visit(value);
  else if (Array.isArray(value)) for (const item of value) visitScalars(item, visit, enter);
  else if (typeof value === 'object' && value !== null)
    for (const name in value) visitScalars((value as JsonObject)[name], enter?.(name) ?? visit, enter);
  else if (enter && typeof value === 'number') visit(String(value));
}

/** The host of a value that is an http(s) URL as a whole. */
function urlHost(text: string): string | undefined {
  const start = text.includes(':') ? URL_START.exec(text) : null;
  if (!start) return undefined;
  const url = text.slice(start[0].length - (start[1] as string).length).trimEnd();
  const host = hostOf(url);
  const authority = host === UNREADABLE_HOST ? authorityOf(url) : '';
  const isSentence = /\s/.test(authority) && !authority.includes('@');
  return isSentence ? undefined : host;
}

/** A destination that is no URL may be a channel or a queue, which is unknown and not malformed. */
function namedHost(text: string): string {
  const host = hostOf(text);
  return host === UNREADABLE_HOST && !/[\\/@[]/.test(text) ? UNKNOWN_HOST : host;
}

function guessedHost(text: string): string[] {
  const host = /^\s*(?:\.{0,2}\/(?!\/)|data:)/.test(text) ? '' : hostOf(text);
  return /[.:]|^localhost$/.test(host) ? [host] : [];
}

function recipientHosts(text: string): string[] {
  const recipients = text.replace(/"[^"@]{0,200}"/g, '').split(/[,;\n]/);
  return recipients.flatMap((recipient) => {
    const [local = '', ...domains] = recipient.split('@');
    if (domains.length === 0) return local.trim() === '' ? [] : UNKNOWN_HOST;
    return domains.map((rest) => {
      const host = hostOf(/^[^\s<>()"'/?#]*/.exec(rest)?.[0] ?? '');
      return host === UNREADABLE_HOST || !/[.:]/.test(host) ? UNKNOWN_HOST : host;
    });
  });
}

/** A tool that is known to leave also says where to in its recipients and in hosts written without a scheme. */
function addImplied(hosts: Set<string>, args: JsonObject, sendsMessages: boolean, hasDestination: boolean): void {
  const isOnlyClue = hosts.size === 0;
  const adding = (find: (text: string) => string[], keepsUnknown: boolean) => (text: string) => {
    for (const host of find(text)) if (keepsUnknown || host !== UNKNOWN_HOST) hosts.add(host);
  };
  const ignore = (): void => undefined;
  const visitors: Record<string, (text: string) => void> = {
    recipient: adding(recipientHosts, sendsMessages && !hasDestination),
    weakRecipient: sendsMessages || isOnlyClue ? adding(recipientHosts, false) : ignore,
    host: adding(guessedHost, false),
    weakHost: isOnlyClue ? adding(guessedHost, false) : ignore,
  };
  visitScalars(args, ignore, (name) => {
    const [role = ''] = ROLES.find(([, pattern]) => name.length <= LONGEST_ROLE_NAME && pattern.test(name)) ?? [];
    return visitors[role] ?? ignore;
  });
}

export function findEgress(args: JsonObject, destination: string | undefined, tool?: Sender): Egress {
  if (tool?.local_only && !destination && !leavesByItself(tool)) return NO_EGRESS;
  let hosts = destination ? new Set([namedHost(destination)]) : undefined;
  visitScalars(args, (text) => {
    const host = urlHost(text);
    if (host) (hosts ??= new Set()).add(host);
  });
  if (leavesByItself(tool))
    addImplied((hosts ??= new Set()), args, tool?.risk_tier === 'external_communication', Boolean(destination));
  if (!hosts) return NO_EGRESS;
  return { egress: true, destinations: hosts.size === 1 && hosts.has(UNKNOWN_HOST) ? [] : [...hosts] };
}
