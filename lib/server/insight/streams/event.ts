import { eventSchema, type LogEvent } from '@/lib/contracts/event';
import type { ConfigChange, Entry } from '@/lib/engine/model/entries';
import { readPayloads } from '@/lib/server/decision/ledger/read';
import { catchUp } from '@/lib/server/decision/projections/catch-up';
import { presentEntries, type Reader } from '@/lib/server/insight/events/present';
import { consoleUrl } from '@/lib/server/insight/notifications/console-url';

/** The API's event, with all that a reader in a SIEM would otherwise have to look up. */
export interface StreamEvent extends LogEvent {
  workspace_id: string;
  message: string;
  /** Who acted: a call's user, an approver, or the author of a change. */
  person?: string;
  /** As the log kept them: redacted, and absent once expired or erased. */
  arguments?: unknown;
  /** The match that gave the verdict. */
  rule?: { id: string; label: string };
  change?: ConfigChange;
  /** A note's kind, such as `export_log`. */
  action?: string;
  /** The change's `before` and `after` were too long to send. */
  truncated?: true;
  url: string;
}

/** No one entry may be too large for a receiver, since it would stop the stream. Arguments are cut when logged. */
const LONGEST_CHANGE = 100_000;

function pathOf({ id, type, anomaly }: LogEvent): string {
  if (type === 'config') return '/audit';
  return anomaly ? `/firewall/anomalies?finding=${anomaly.id}` : `/firewall/events?event=${id}`;
}

function messageOf({ summary, type, tool_name, user_id, key_name, reason }: LogEvent): string {
  if (summary) return summary;
  const caller = user_id ?? key_name;
  const subject = type === 'offer' ? `The offer of ${tool_name}` : tool_name;
  return `${subject}${caller ? ` for ${caller}` : ''}: ${reason}`;
}

function particularsOf(entry: Entry): Partial<StreamEvent> {
  if (entry.type === 'note') return { action: entry.action };
  if (entry.type === 'approval') return { person: entry.by };
  if (entry.type === 'decision') {
    const match = entry.matches?.find(({ verdict, waived }) => verdict === entry.verdict && !waived);
    return { rule: match && { id: match.rule_id, label: match.label } };
  }
  if (entry.type !== 'config') return {};
  const { action, resource, resource_id, name, weakens, before, after } = entry;
  const change = { action, resource, resource_id, name, weakens };
  if (JSON.stringify([before, after]).length > LONGEST_CHANGE) return { change, truncated: true };
  return { change: { ...change, before, after } };
}

export async function toStreamEvents(reader: Reader, entries: Entry[]): Promise<StreamEvent[]> {
  if (entries.length === 0) return [];
  const { runtime, workspaceId } = reader;
  await catchUp(runtime, workspaceId);
  const withArguments = entries.flatMap(({ seq, payloads }) => (payloads?.arguments ? seq : []));
  const logged = await readPayloads(runtime.pool, workspaceId, 'arguments', withArguments);
  return (await presentEntries(reader, entries)).map((record, index) => {
    const event = eventSchema.parse({ ...record, arguments_preview: undefined });
    const text = logged.get(event.seq);
    return {
      ...event,
      workspace_id: workspaceId,
      message: messageOf(event),
      person: event.actor ?? event.user_id,
      arguments: text && (JSON.parse(text) as unknown),
      url: consoleUrl(runtime.env.publicUrl, workspaceId, pathOf(event)),
      ...particularsOf(entries[index] as Entry),
    };
  });
}
