import { hostOf, UNREADABLE_HOST } from './hosts';
import type { JsonObject } from './json-path';

export interface Egress {
  egress: boolean;
  /** Empty for egress to an unknown destination. */
  destinations: string[];
}

const NO_EGRESS: Egress = { egress: false, destinations: [] };

/** URL parsers skip leading control characters, and tabs and line breaks anywhere. */
// eslint-disable-next-line no-control-regex
const URL_START = /^[\s\x00-\x1f]*(h[\t\n\r]*t[\t\n\r]*t[\t\n\r]*p[\t\n\r]*(?:s[\t\n\r]*)?:)/i;
const HOST_NAME = /(?:^|[_-])(?:url|uri|host|hostname|domain|endpoint)s?$/i;
const RECIPIENT_NAME = /^(?:to|cc|bcc)(?:$|[_-])|recipient|participant|attendee|^e?mails?(?:$|_address)/i;
const RECIPIENT_DOMAIN = /@(\[[^\]\s@]{1,60}\]|[^\s,;<>()@"']+)/g;

function visitStrings(value: unknown, name: string, visit: (text: string, name: string) => void): void {
  if (typeof value === 'string') visit(value, name);
  else if (Array.isArray(value)) for (const item of value) visitStrings(item, name, visit);
  else if (typeof value === 'object' && value !== null)
    for (const key in value) visitStrings((value as JsonObject)[key], key, visit);
}

/** The host of a value that is an http(s) URL as a whole. */
function urlHost(text: string): string | undefined {
  const [lead, scheme = ''] = URL_START.exec(text) ?? [];
  if (lead === undefined) return undefined;
  const url = text.slice(lead.length - scheme.length).trimEnd();
  const host = hostOf(url);
  const isSentence = host === UNREADABLE_HOST && /^[^/\\]*\/*[^/\\?#\s]*\s/.test(url);
  return isSentence ? undefined : host;
}

export function findEgress(args: JsonObject, destination: string | undefined, toolIsEgress: boolean): Egress {
  const hosts = new Set<string>();
  if (destination) hosts.add(hostOf(destination));
  visitStrings(args, '', (text) => {
    const host = urlHost(text);
    if (host) hosts.add(host);
  });
  if (hosts.size === 0 && !toolIsEgress) return NO_EGRESS;
  // Once a call is known to leave, its recipients and scheme-less hosts say where to as well.
  visitStrings(args, '', (text, name) => {
    if (RECIPIENT_NAME.test(name))
      for (const [, domain = ''] of text.matchAll(RECIPIENT_DOMAIN)) hosts.add(hostOf(domain));
    else if (HOST_NAME.test(name) && /^(?:\/\/)?[^\s/]+(?:\/\S*)?$/.test(text.trim()) && !text.startsWith('data:'))
      hosts.add(hostOf(text));
  });
  return { egress: true, destinations: [...hosts] };
}
